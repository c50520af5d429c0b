import { parseExactly, stringifyExactly, type LargeIntegers } from "@pepr/engine";
import { isJsonObject, typeOf, type Converter, type KubeObject } from "@pepr/sdk/host";
import { MalformedReview } from "../http/envelope.js";

/** A custom resource can hold any 64-bit integer. Few do, and keeping their digits costs time. */
const MAY_HAVE_LARGE_INTEGER = /[:,[]\s*-?\d{16}/;

interface ConversionRequest {
  uid: string;
  desiredAPIVersion: string;
  objects: KubeObject[];
}

/** Hears of each object. A review ends at the first that has an error. */
export type ConversionObserver = (object: KubeObject, version: string, error?: Error) => void;

/** The body of the answer to a ConversionReview. */
export function answerConversion(body: string, converter: Converter, observe: ConversionObserver): string {
  const { value, integers } = parse(body);
  const { uid, desiredAPIVersion, objects } = requestOf(value);
  const { version } = typeOf({ apiVersion: desiredAPIVersion, kind: "" });
  const answer = (response: object): string =>
    stringifyExactly(
      { apiVersion: "apiextensions.k8s.io/v1", kind: "ConversionReview", response: { uid, ...response } },
      integers,
    );

  const convertedObjects: KubeObject[] = [];
  for (const object of objects) {
    const { apiVersion, kind, metadata: { name, namespace } = {} } = object;
    const identity = { apiVersion, kind, metadata: { name, namespace } };
    try {
      convertedObjects.push(converter.convert(object, version));
      observe(identity, version);
    } catch (error) {
      observe(identity, version, error as Error);
      const message = `${kind} ${[namespace, name].filter(Boolean).join("/")}: ${(error as Error).message}`;
      return answer({ result: { status: "Failure", message } });
    }
  }
  return answer({ result: { status: "Success" }, convertedObjects });
}

function parse(body: string): { value: unknown; integers?: LargeIntegers } {
  try {
    return MAY_HAVE_LARGE_INTEGER.test(body) ? parseExactly(body) : { value: JSON.parse(body) };
  } catch {
    throw new MalformedReview("The body is not JSON. Send a ConversionReview.");
  }
}

function requestOf(review: unknown): ConversionRequest {
  const { uid, desiredAPIVersion, objects } = Object(Object(review).request) as Partial<ConversionRequest>;
  const isObject = (one: unknown): boolean =>
    isJsonObject(one) && typeof one.apiVersion === "string" && one.metadata !== null;
  const hasObjects = Array.isArray(objects) && objects.every(isObject);
  if (typeof uid === "string" && typeof desiredAPIVersion === "string" && hasObjects)
    return { uid, desiredAPIVersion, objects };
  throw new MalformedReview("The ConversionReview needs request.uid, desiredAPIVersion and objects.");
}
