packages:
  - packages/*
  - examples/*

# A git install finds the node_modules that npm has just made, and nobody to ask about replacing it.
confirmModulesPurge: false
ignoredBuiltDependencies:
  - esbuild
