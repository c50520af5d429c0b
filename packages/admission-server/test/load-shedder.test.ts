import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { LoadShedder } from "../src/http/load-shedder.js";

const WHOLE_ROOM = 24 * 2 ** 20;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function arrive(shedder, bytes = 1) {
  const request = { state: "waiting", leave: undefined };
  shedder.request({
    bytes,
    arrivedAt: performance.now(),
    patienceMs: 1000,
    enter: leave => Object.assign(request, { state: "entered", leave }),
    shed: () => (request.state = "shed"),
  });
  return request;
}

it("lets a burst wait for room, and sheds at once what the queue cannot hold", () => {
  const shedder = new LoadShedder();
  const first = arrive(shedder, WHOLE_ROOM);
  vi.advanceTimersByTime(1);
  const burst = Array.from({ length: 1024 }, () => arrive(shedder));
  expect(arrive(shedder).state).toBe("shed");
  vi.advanceTimersByTime(900);
  expect(new Set(burst.map(request => request.state))).toEqual(new Set(["waiting"]));
  first.leave();
  vi.advanceTimersByTime(5);
  expect(burst[0].state).toBe("entered");
});

const stillWaiting = requests => requests.filter(({ state }) => state === "waiting").length;

it("cuts a queue that stays long down to a short one, and is patient again when it has drained", () => {
  const shedder = new LoadShedder();
  arrive(shedder, WHOLE_ROOM);
  const early = Array.from({ length: 100 }, () => arrive(shedder));
  vi.advanceTimersByTime(950);
  const late = Array.from({ length: 100 }, () => arrive(shedder));
  vi.advanceTimersByTime(60);
  expect([stillWaiting(early), stillWaiting(late)]).toEqual([0, 100]);
  vi.advanceTimersByTime(50);
  expect(stillWaiting(late)).toBe(64);
  vi.advanceTimersByTime(900);
  expect(stillWaiting(late)).toBe(0);

  const next = Array.from({ length: 100 }, () => arrive(shedder));
  vi.advanceTimersByTime(900);
  expect(stillWaiting(next)).toBe(100);
});

it("sheds nothing of sixteen clients that each send again when answered", () => {
  const shedder = new LoadShedder();
  const requests = Array.from({ length: 16 }, () => arrive(shedder, WHOLE_ROOM));
  for (let answered = 0; answered < 200; answered++) {
    vi.advanceTimersByTime(30);
    expect(requests[answered].state).toBe("entered");
    requests[answered].leave();
    requests.push(arrive(shedder, WHOLE_ROOM));
  }
});

it("lets connections in before reviews, but not for long", () => {
  const shedder = new LoadShedder();
  arrive(shedder);
  arrive(shedder);
  vi.advanceTimersByTime(10);
  const request = arrive(shedder);
  const connectFor = milliseconds => {
    for (let elapsed = 0; elapsed < milliseconds; elapsed++) {
      shedder.noteConnection();
      vi.advanceTimersByTime(1);
    }
  };
  connectFor(5);
  expect(request.state).toBe("waiting");
  connectFor(20);
  expect(request.state).toBe("entered");
});

it("takes a lone request straight through, and batches those that come close together", () => {
  const shedder = new LoadShedder();
  const lone = arrive(shedder);
  expect([lone.state, shedder.timeToAnswer()]).toEqual(["entered", undefined]);
  lone.leave();

  const next = arrive(shedder);
  expect([next.state, shedder.timeToAnswer()]).toEqual(["waiting", expect.any(Promise)]);
  vi.advanceTimersByTime(1);
  next.leave();
  vi.advanceTimersByTime(1);
  expect(arrive(shedder).state).toBe("entered");
});
