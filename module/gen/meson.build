module_features += 'gen'
module_sources += files('api.c', 'attempt.c', 'deliver.c', 'grid.c', 'kept.c', 'pipeline.c',
  'plan.c', 'recipe.c', 'requests.c', 'runners.c', 'state.c', 'tick.c')
