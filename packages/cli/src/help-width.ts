/**
 * Stands in for yargs's `string-width` in the build. That package loads Unicode tables, which took
 * half of the time of `pepr --help`, and our help is all ASCII.
 */
export default function helpWidth(text: string): number {
  return text.length;
}
