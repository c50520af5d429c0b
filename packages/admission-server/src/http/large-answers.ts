import type { Socket } from "node:net";

/** Above any answer that the API server accepts. */
const ROOM_BYTES = 16 * 1024 * 1024;

/**
 * Node pauses its HTTP parser when a request arrives before a large answer has counted as drained. TLS feeds
 * the paused parser anyway, and Node then resets the connection with HPE_PAUSED, which fails the user's write.
 * The public `highWaterMark` option would also let waiting requests fill the memory.
 */
export function allowLargeAnswers(socket: Socket): void {
  (socket as Socket & { _writableState: { highWaterMark: number } })._writableState.highWaterMark =
    ROOM_BYTES;
}
