export_worlds = executable('export-worlds', 'export_worlds.c',
  dependencies: [bench_dep, support_dep])

# `./dev` builds these for the bindings' tests and benchmarks.
foreach name : ['seeded', 'terrain']
  custom_target(output: name + '.worlds', command: [export_worlds, name, '@OUTPUT@'],
    env: {'WICK_MODULE': wick_module.full_path()}, depends: wick_module)
endforeach
