import { sdk, type a } from "@pepr/sdk";

/** A place where a Pod names an image. */
export interface ImageUse {
  /** Such as `container "web"`. */
  label: string;
  image: string | undefined;
}

export interface PodWrite {
  Raw: a.Pod;
  OldResource: a.Pod | undefined;
}

function imagesOf(pod: a.Pod): ImageUse[] {
  const ofContainers = sdk.containers({ Raw: pod }).map(({ name, image }) => ({
    label: `container "${name}"`,
    image,
  }));
  const ofVolumes = (pod.spec?.volumes ?? [])
    .filter(({ image }) => image)
    .map(({ name, image }) => ({ label: `volume "${name}"`, image: image?.reference }));
  return [...ofContainers, ...ofVolumes];
}

/** The images that the Pod did not have. An update that keeps one, as to remove a finalizer, does not answer for it. */
export function newImages({ Raw, OldResource }: PodWrite): ImageUse[] {
  const kept = new Set(imagesOf(OldResource ?? {}).map(({ image }) => image));
  return imagesOf(Raw).filter(({ image }) => !kept.has(image));
}

/** Also an image that the Pod had in another place, since its tag may be pulled again. */
export function imagesToPull({ Raw, OldResource }: PodWrite): ImageUse[] {
  const before = new Map(imagesOf(OldResource ?? {}).map(({ label, image }) => [label, image]));
  return imagesOf(Raw).filter(({ label, image }) => before.get(label) !== image);
}

/** Gives each place its image from `images`, which is by label. */
export function replaceImages(pod: a.Pod, images: Map<string, string>): void {
  for (const container of sdk.containers({ Raw: pod }))
    container.image = images.get(`container "${container.name}"`) ?? container.image;
  for (const { name, image } of pod.spec?.volumes ?? [])
    if (image) image.reference = images.get(`volume "${name}"`) ?? image.reference;
}
