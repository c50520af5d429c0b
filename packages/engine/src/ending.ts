/** How a callback ended. Only one that was given a deadline can overrun. */
export type Ending =
  { type: "returned"; value: unknown } | { type: "threw"; thrown: unknown } | { type: "overran" };
