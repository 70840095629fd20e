# Each folder adds its sources and libraries to these lists, and a command adds its name. A folder
# may include only those before it.
host_sources = []
host_libraries = [minecraft_dep, threads_dep, xxhash_dep, cc.find_library('m', required: false)]
host_commands = []

subdir('support')
subdir('blocks')
subdir('anvil')
subdir('picture')
subdir('cli')
subdir('session')
subdir('world')
subdir('schematic')
subdir('pack')
subdir('scenario')
subdir('generator')
subdir('commands/demo')
subdir('commands/run')
subdir('commands/saved')
subdir('commands/verify')
subdir('commands/relight')
subdir('commands/paste')
subdir('commands/render')
subdir('commands/learn')
subdir('commands/pack')
subdir('commands/generate')
subdir('commands/serve')
subdir('commands/plane')

host_includes = include_directories('.')
host_library = static_library('wickhost', host_sources,
  include_directories: host_includes, dependencies: host_libraries)

# For the tests and the benchmarks.
host_dep = declare_dependency(
  link_with: host_library, include_directories: host_includes, dependencies: host_libraries)

command_list = ''
foreach name : host_commands
  command_list += 'COMMAND(@0@)'.format(name)
endforeach
# The tests build the program again, with faults.
host_main = files('main.c')
host_main_args = [
  '-DHOST_COMMANDS=' + command_list, '-DHOST_VERSION="@0@"'.format(meson.project_version())]
wick_host = executable('wick-host', host_main,
  c_args: host_main_args, dependencies: host_dep, install: true)

subdir('examples')
