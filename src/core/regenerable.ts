const FOLDERS = new Set(
  `node_modules bower_components dist build out target coverage htmlcov _build _site obj DerivedData Pods
  __pycache__ venv .venv .tox .nox .eggs .pytest_cache .mypy_cache .ruff_cache .hypothesis .ipynb_checkpoints
  .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .vite .turbo .nx .parcel-cache .cache .nyc_output
  .gradle .dart_tool .terraform .stack-work .zig-cache zig-out .elixir_ls .pnpm-store storybook-static
  playwright-report test-results tmp temp .tmp`.split(/\s+/),
);

const SUFFIX =
  /(\.(egg-info|py[co]|o|class|tsbuildinfo|log|tmp|eslintcache)|^\.(DS_Store|coverage)|^(cover(age)?\.(out|xml|html)|lcov\.info|junit\.xml|nohup\.out))$/;

/** A name under which tools keep what they can make again: dependencies, build output, caches and logs. */
export function isRegenerable(name: string): boolean {
  return FOLDERS.has(name) || SUFFIX.test(name);
}
