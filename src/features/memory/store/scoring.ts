export interface ScoredText {
  id: number;
  score: number;
}

/** The share of the best score that a match must reach. */
const NEAR_BEST = 0.35;
/** A search is decided when no more than `most` texts have this share of the best score. */
const CLOSE_SCORES = { share: 0.8, most: 8 };

/** Scores texts, numbered from 0, by the words that they share with a query. A rarer word weighs more, as in BM25. */
export class WordScores {
  private readonly scores: Float64Array;
  private readonly scored: number[] = [];
  private top = 0;
  private heaviest = 0;

  constructor(size: number) {
    this.scores = new Float64Array(size);
  }

  /** One word, by the texts that have it. */
  add(ids: number[]): void {
    const { scores, scored } = this;
    const weight = Math.log(1 + (scores.length - ids.length + 0.5) / (ids.length + 0.5));
    if (ids.length > 0) this.heaviest = Math.max(this.heaviest, weight);
    for (const id of ids) {
      const before = scores[id] ?? 0;
      if (before === 0) scored.push(id);
      scores[id] = before + weight;
      if (before + weight > this.top) this.top = before + weight;
    }
  }

  /** A few texts stand out, by more than any two words could give them. */
  get isDecided(): boolean {
    return this.top > 2 * this.heaviest && this.reaching(CLOSE_SCORES.share).length <= CLOSE_SCORES.most;
  }

  /** Best first; of equals, the later. */
  best(most: number): ScoredText[] {
    const { scores } = this;
    const near = this.reaching(NEAR_BEST);
    const floor =
      Float64Array.from(near, (id) => scores[id] ?? 0)
        .sort()
        .at(-most) ?? 0;
    const above = near.filter((id) => (scores[id] ?? 0) > floor);
    const level = Int32Array.from(near.filter((id) => scores[id] === floor))
      .sort()
      .slice(-most);
    return [...above, ...level]
      .map((id) => ({ id, score: scores[id] ?? 0 }))
      .sort((a, b) => b.score - a.score || b.id - a.id)
      .slice(0, most);
  }

  private reaching(share: number): number[] {
    const { scores } = this;
    const least = this.top * share;
    return this.scored.filter((id) => (scores[id] ?? 0) >= least);
  }
}
