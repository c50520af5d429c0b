// A binding holds a wrapper of the module's callback, and the compiler needs the callback itself.
const wrapped = new WeakMap<object, object>();

export function wrapping<Wrapper extends object>(callback: object, wrapper: Wrapper): Wrapper {
  wrapped.set(wrapper, callback);
  return wrapper;
}

/** A function that is not one of our wrappers is returned as it is. */
export function unwrapped(wrapper: object): object {
  return wrapped.get(wrapper) ?? wrapper;
}
