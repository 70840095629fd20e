module_features += 'gen'
module_sources += files('api.c', 'cache.c', 'cube_map.c', 'deliver.c', 'execute.c', 'graph.c',
  'pipeline.c', 'plan.c', 'requests.c', 'runners.c', 'state.c', 'tick.c')
