import { apiVersionOf, collectionPath, isApiError, type ClusterClient, type Resource } from "@pepr/runtime";
import type { KubeObject } from "../object.js";

/** Small, because one page of objects is all that an audit holds. */
const PAGE_SIZE = 250;

interface Page {
  items?: Partial<KubeObject>[] | null;
  metadata?: { continue?: string };
}

/**
 * Every object of a kind, a page at a time. Slow callbacks can outlast the list's snapshot; an audit needs
 * each object once but no one moment, so it goes on with the token that the server then offers.
 */
export async function* pagesOf(
  cluster: ClusterClient,
  resource: Resource,
  namespace?: string,
): AsyncGenerator<KubeObject[]> {
  const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
  let token: string | undefined;
  do {
    const query = { limit: PAGE_SIZE, continue: token };
    const page: Page = await cluster
      .request<Page>({ path: collectionPath(resource, namespace), query })
      .catch((error: unknown) => {
        const offered = isApiError(error, 410) && (error.status as Page | undefined)?.metadata?.continue;
        if (!offered || offered === token) throw error;
        return { metadata: { continue: offered } };
      });
    token = page.metadata?.continue;
    yield (page.items ?? []).map(item => ({ ...type, ...item }));
  } while (token);
}
