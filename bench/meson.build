# Each folder adds its sources and libraries to these lists, and a case adds its name.
bench_sources = []
bench_libraries = [host_dep]
bench_cases = []
bench_races = []

subdir('harness')
subdir('queue')
subdir('terrain')
subdir('light')
subdir('live')
subdir('arenas')
subdir('race')
subdir('edit')
subdir('tools')
subdir('store')
subdir('gen')
subdir('layers')
subdir('plane')
subdir('swap')

# The baselines get all that the compiler can do for them, in a build that is fit for timing.
fit_for_timing = get_option('optimization') != '0' and get_option('b_sanitize') == 'none'
bench_includes = include_directories('.')
bench_library = static_library('wickbench', bench_sources,
  include_directories: bench_includes, dependencies: bench_libraries,
  override_options: fit_for_timing ? ['optimization=3'] : [])

# For the tests.
bench_dep = declare_dependency(
  link_with: bench_library, include_directories: bench_includes, dependencies: bench_libraries)

case_list = ''
foreach name : bench_cases
  case_list += 'CASE(@0@)'.format(name)
endforeach
race_list = ''
foreach name : bench_races
  race_list += 'CASE(@0@)'.format(name)
endforeach
wick_bench = executable('wick-bench', 'main.c',
  c_args: ['-DBENCH_CASES=' + case_list, '-DBENCH_RACES=' + race_list], dependencies: bench_dep)
