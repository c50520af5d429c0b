import { a, Capability, type CapabilityCfg } from "@pepr/sdk";

export interface TeamLabelsOptions extends Pick<CapabilityCfg, "namespaces" | "mode"> {
  /** The values that the label `team` may have. */
  teams: string[];
}

/** Makes each Deployment name a known team, and passes that label on to its pods. */
export function teamLabels({ teams, ...scope }: TeamLabelsOptions): Capability {
  const capability = new Capability({
    name: "team-labels",
    description: "Every Deployment belongs to a team.",
    ...scope,
  });
  const { When } = capability;

  When(a.Deployment)
    .IsCreatedOrUpdated()
    .WithLabel("team")
    .Mutate(({ Raw, Merge }) => {
      // The API server refuses pod labels that the selector does not match.
      if (Raw.spec?.selector.matchLabels?.team) return;
      Merge({ spec: { template: { metadata: { labels: { team: Raw.metadata?.labels?.team } } } } });
    });

  When(a.Deployment)
    .IsCreatedOrUpdated()
    .Alias("known-team")
    .Validate(
      ({ Raw, Approve, Deny }) =>
        teams.includes(Raw.metadata?.labels?.team ?? "")
          ? Approve()
          : Deny(`set the label team to one of ${teams.join(", ")}`),
      { tolerateExisting: true },
    );

  return capability;
}
