let previous: Promise<unknown> = Promise.resolve();

/** The handles and KUBECONFIG belong to the whole process, so the tests that set them take turns. */
export function oneAtATime<T>(work: () => Promise<T>): Promise<T> {
  const result = previous.then(work);
  previous = result.catch(() => {});
  return result;
}
