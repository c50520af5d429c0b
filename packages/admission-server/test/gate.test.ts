import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Gate } from "../src/http/gate.js";

const WHOLE_ROOM = 24 * 2 ** 20;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function arrive(gate, bytes = 1) {
  const request = { state: "waiting", leave: undefined };
  gate.request({
    bytes,
    arrivedAt: performance.now(),
    patienceMs: 1000,
    enter: leave => Object.assign(request, { state: "entered", leave }),
    shed: () => (request.state = "shed"),
  });
  return request;
}

it("lets a burst wait for room, and sheds at once what the queue cannot hold", () => {
  const gate = new Gate();
  const first = arrive(gate, WHOLE_ROOM);
  const burst = Array.from({ length: 1024 }, () => arrive(gate));
  expect(arrive(gate).state).toBe("shed");
  vi.advanceTimersByTime(900);
  expect(new Set(burst.map(request => request.state))).toEqual(new Set(["waiting"]));
  first.leave();
  vi.advanceTimersByTime(5);
  expect(burst[0].state).toBe("entered");
});

it("sheds after 100 ms once the queue is a backlog, and is patient again when it has emptied", () => {
  const gate = new Gate();
  arrive(gate, WHOLE_ROOM);
  const early = arrive(gate);
  vi.advanceTimersByTime(950);
  const late = arrive(gate);
  vi.advanceTimersByTime(60);
  expect([early.state, late.state]).toEqual(["shed", "waiting"]);
  vi.advanceTimersByTime(50);
  expect(late.state).toBe("shed");

  const next = arrive(gate);
  vi.advanceTimersByTime(900);
  expect(next.state).toBe("waiting");
});
