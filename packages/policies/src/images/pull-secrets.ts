import { a, K8s, type ImageReference } from "@pepr/sdk";
import { canonicalHost } from "./hosts.js";

export interface SecretName {
  namespace: string;
  name: string;
}

export interface Logins {
  /** Each is `user:password` in base64, as HTTP's Basic scheme takes it. */
  logins: string[];
  /** What was wrong with the Secrets that could not be used. */
  notes: string[];
}

type Entries = Record<string, { auth?: string; username?: string; password?: string }>;

/** The logins that these Secrets have for one repository, in the Secrets' order. */
export async function loginsFor(image: ImageReference, secrets: SecretName[]): Promise<Logins> {
  const read = await Promise.all(secrets.map(secret => loginsIn(secret, image)));
  return {
    logins: [...new Set(read.flatMap(({ logins }) => logins))],
    notes: read.flatMap(({ notes }) => notes),
  };
}

async function loginsIn({ namespace, name }: SecretName, image: ImageReference): Promise<Logins> {
  const unusable = (reason: string): Logins => ({
    logins: [],
    notes: [`the Secret ${namespace}/${name} ${reason}`],
  });
  // The API server lets a Pod name anything here, and the name becomes part of a path.
  if (!/^[a-z0-9][a-z0-9.-]{0,252}$/.test(name)) return unusable("has no valid name");
  let secret: a.Secret;
  try {
    secret = await K8s(a.Secret).InNamespace(namespace).Get(name);
  } catch (error) {
    const { status } = error as { status?: number };
    return unusable(status === 404 ? "does not exist" : `cannot be read${status ? ` (HTTP ${status})` : ""}`);
  }
  try {
    const logins = Object.entries(entriesOf(secret))
      .filter(([address]) => isFor(address, image))
      .sort(([left], [right]) => right.length - left.length)
      .map(([, { auth, username, password }]) =>
        (auth ? Buffer.from(auth, "base64") : Buffer.from(`${username}:${password}`)).toString("base64"),
      );
    return { logins, notes: [] };
  } catch {
    // The parser's own message would quote the data.
    return unusable("is not a valid pull secret");
  }
}

function entriesOf({ type, data = {} }: a.Secret): Entries {
  const parsed = (key: string): unknown => JSON.parse(Buffer.from(data[key]!, "base64").toString());
  if (type === "kubernetes.io/dockercfg") return parsed(".dockercfg") as Entries;
  if (type === "kubernetes.io/dockerconfigjson")
    return (parsed(".dockerconfigjson") as { auths: Entries }).auths;
  throw new TypeError("Not a pull secret");
}

/** As the kubelet matches: `*` stands for one part of the host, the port is exact, and a path is a prefix. */
function isFor(address: string, { registry, repository }: ImageReference): boolean {
  const [host = "", ...steps] = address.replace(/^https?:\/\//, "").split("/");
  const path = steps.join("/").replace(/^v[12](\/|$)/, "");
  const wanted = canonicalHost(host).split(".");
  const given = registry.split(".");
  const isHost =
    wanted.length === given.length &&
    wanted.every((part, at) => part === given[at] || (part === "*" && !given[at]!.includes(":")));
  return isHost && repository.startsWith(path);
}
