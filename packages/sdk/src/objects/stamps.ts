// Admission annotates each object that a module's mutations matched, with how they ended:
//
//   <uuid>.pepr.dev/<capability>: succeeded

const KEY = /^([a-z0-9-]+)\.pepr\.dev\/(.+)$/;
const VALUES = ["started", "succeeded", "warning"] as const;

export type StampValue = (typeof VALUES)[number];

export interface Stamp {
  uuid: string;
  capability: string;
}

export function stampKey(uuid: string, capability: string): string {
  return `${uuid}.pepr.dev/${capability}`;
}

/** Whose stamp an annotation is, if it is one. */
export function parseStamp(key: string, value: string): Stamp | undefined {
  const [, uuid, capability] = (VALUES.includes(value as StampValue) && KEY.exec(key)) || [];
  return uuid && capability ? { uuid, capability } : undefined;
}
