import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { createServer as createGrpcServer } from "node:http2";
import type { AddressInfo, Server } from "node:net";
import { buffer } from "node:stream/consumers";

export interface ReceivedSpan {
  service: string;
  name: string;
  traceId: string;
  spanId: string;
  parentId: string;
  /** The span ids that it links to. */
  links: string[];
  /** 1 is internal, 2 a server, 3 a client. */
  kind: number;
  start: bigint;
  end: bigint;
  hasFailed: boolean;
  attributes: Record<string, unknown>;
  resource: Record<string, unknown>;
}

/** Takes OTLP traces on loopback: by HTTP from the hosts, and by gRPC from the API server. */
export class Collector {
  readonly spans: ReceivedSpan[] = [];
  readonly posts: { path: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  /** The status of each answer over HTTP. With none, no request is answered. */
  status: number | undefined = 200;
  url!: string;
  grpcAddress!: string;

  static async start(): Promise<Collector> {
    const collector = new Collector();
    const http = createServer(async (request, response) => {
      const { url: path = "", headers } = request;
      const body = await buffer(request);
      collector.posts.push({ path, headers, body });
      if (collector.status === 200 && headers["content-type"] === "application/x-protobuf")
        collector.spans.push(...spansIn(body));
      if (collector.status) response.writeHead(collector.status).end();
    });
    const grpc = createGrpcServer((request, response) => {
      const chunks: Buffer[] = [];
      request.on("data", (chunk: Buffer) => chunks.push(chunk));
      request.on("end", () => {
        // Five bytes give a message's compression and length.
        if (request.aborted) return;
        collector.spans.push(...spansIn(Buffer.concat(chunks).subarray(5)));
        response.setHeader("content-type", "application/grpc");
        response.addTrailers({ "grpc-status": "0" });
        response.end(Buffer.alloc(5));
      });
    });
    collector.url = `http://${await listen(http)}`;
    collector.grpcAddress = await listen(grpc);
    return collector;
  }
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The field numbers are those of OTLP's `ExportTraceServiceRequest`. */
function spansIn(request: Buffer): ReceivedSpan[] {
  return new Message(request).all(1).flatMap(ofResource => {
    const resource = attributesOf(ofResource.all(1)[0]!.all(1));
    const spans = ofResource.all(2).flatMap(ofScope => ofScope.all(2));
    return spans.map(span => ({
      service: String(resource["service.name"]),
      name: span.text(5),
      traceId: span.text(1, "hex"),
      spanId: span.text(2, "hex"),
      parentId: span.text(4, "hex"),
      links: span.all(13).map(link => link.text(2, "hex")),
      kind: Number(span.number(6)),
      start: span.number(7)!,
      end: span.number(8)!,
      hasFailed: span.all(15)[0]?.number(3) === 2n,
      attributes: attributesOf(span.all(9)),
      resource,
    }));
  });
}

function attributesOf(pairs: Message[]): Record<string, unknown> {
  const valueOf = (value: Message): unknown => {
    const [flag, integer] = [value.number(2), value.number(3)];
    return flag !== undefined ? flag === 1n : integer !== undefined ? Number(integer) : value.text(1);
  };
  return Object.fromEntries(pairs.map(pair => [pair.text(1), valueOf(pair.all(2)[0]!)]));
}

/** A protobuf message, by field number. */
class Message {
  readonly #fields: [number, Buffer | bigint][] = [];

  constructor(bytes: Buffer) {
    let at = 0;
    const take = (length: number): Buffer => bytes.subarray(at, (at += length));
    const varint = (): bigint => {
      const byte = bytes[at++]!;
      return byte < 128 ? BigInt(byte) : BigInt(byte - 128) + (varint() << 7n);
    };
    const readers: Record<number, () => Buffer | bigint> = {
      0: varint,
      1: () => take(8).readBigUInt64LE(),
      2: () => take(Number(varint())),
      5: () => take(4),
    };
    while (at < bytes.length) {
      const tag = Number(varint());
      this.#fields.push([tag >> 3, readers[tag & 7]!()]);
    }
  }

  all(field: number): Message[] {
    return this.#values(field).map(value => new Message(value as Buffer));
  }

  text(field: number, encoding: BufferEncoding = "utf8"): string {
    return (this.#values(field)[0] as Buffer | undefined)?.toString(encoding) ?? "";
  }

  number(field: number): bigint | undefined {
    return this.#values(field)[0] as bigint | undefined;
  }

  #values(field: number): (Buffer | bigint)[] {
    return this.#fields.filter(([number]) => number === field).map(([, value]) => value);
  }
}
