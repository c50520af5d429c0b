// The least that a webhook in Node can do: it parses a review and allows it.
// Given a PATCH, it answers each mutation with that.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

const { SSL_CERT_PATH, SSL_KEY_PATH, PORT, PATCH } = process.env;
const credentials = { cert: readFileSync(SSL_CERT_PATH), key: readFileSync(SSL_KEY_PATH) };

createServer({ ...credentials, keepAliveTimeout: 300_000 }, (request, response) => {
  if (request.method !== "POST") return response.end();
  const chunks = [];
  request.on("data", chunk => chunks.push(chunk));
  request.on("end", () => {
    const { apiVersion, kind, request: review } = JSON.parse(Buffer.concat(chunks).toString());
    const answer = { uid: review.uid, allowed: true };
    if (PATCH && request.url.startsWith("/mutate/")) Object.assign(answer, { patchType: "JSONPatch", patch: PATCH });
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ apiVersion, kind, response: answer }));
  });
}).listen(Number(PORT));
