/** On a webhook configuration: the SHA-256 of the bundle whose pods may put their prefilter on it. */
export const PREFILTER_ANNOTATION = "pepr.dev/prefilter";
