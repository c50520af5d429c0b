// The least that Node can do: it reads a request and allows it unseen.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

const { SSL_CERT_PATH, SSL_KEY_PATH, PORT } = process.env;
const credentials = { cert: readFileSync(SSL_CERT_PATH), key: readFileSync(SSL_KEY_PATH) };

createServer({ ...credentials, keepAliveTimeout: 300_000 }, (request, response) => {
  request.resume().on("end", () => response.end('{"response":{"allowed":true}}'));
}).listen(Number(PORT));
