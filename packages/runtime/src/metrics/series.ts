// prom-client hashes the labels on each observation, and its summary keeps a t-digest. On the request path
// that costs more than the callbacks do, so these two keep plain numbers and do the rest when scraped.

type Labels = Record<string, string>;

export interface Sample {
  metricName: string;
  labels: Record<string, string | number>;
  value: number;
}

const BUCKET_SECONDS = [0.0001, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10];
const QUANTILES = [0.01, 0.05, 0.5, 0.9, 0.95, 0.99, 0.999];
const RECENT_SAMPLES = 1024;

/** One series of a histogram of seconds. */
export class Durations {
  readonly #labels: Labels;
  readonly #buckets = new Float64Array(BUCKET_SECONDS.length + 1);
  #sum = 0;

  constructor(labels: Labels) {
    this.#labels = labels;
  }

  observeMs(milliseconds: number): void {
    const seconds = milliseconds / 1000;
    let bucket = 0;
    while (bucket < BUCKET_SECONDS.length && seconds > BUCKET_SECONDS[bucket]!) bucket++;
    this.#buckets[bucket]!++;
    this.#sum += seconds;
  }

  samples(name: string): Sample[] {
    const labels = this.#labels;
    let count = 0;
    const buckets = [...BUCKET_SECONDS, "+Inf"].map((le, i) => ({
      metricName: `${name}_bucket`,
      labels: { ...labels, le },
      value: (count += this.#buckets[i]!),
    }));
    return [...buckets, ...totals(name, labels, this.#sum, count)];
  }
}

/** A summary whose quantiles cover the latest observations. */
export class RecentSummary {
  readonly #recent = new Float64Array(RECENT_SAMPLES);
  #count = 0;
  #sum = 0;

  observe(value: number): void {
    this.#recent[this.#count++ % RECENT_SAMPLES] = value;
    this.#sum += value;
  }

  samples(name: string): Sample[] {
    const sorted = this.#recent.slice(0, this.#count).sort();
    const quantiles = QUANTILES.map(quantile => ({
      metricName: name,
      labels: { quantile },
      value: sorted[Math.floor(quantile * sorted.length)] ?? 0,
    }));
    return [...quantiles, ...totals(name, {}, this.#sum, this.#count)];
  }
}

/** One series of a counter. */
export class Count {
  value = 0;
  readonly #labels: Labels;

  constructor(labels: Labels) {
    this.#labels = labels;
  }

  samples(name: string): Sample[] {
    return [{ metricName: name, labels: this.#labels, value: this.value }];
  }
}

function totals(name: string, labels: Labels, sum: number, count: number): Sample[] {
  return [
    { metricName: `${name}_sum`, labels, value: sum },
    { metricName: `${name}_count`, labels, value: count },
  ];
}
