guarded_calls = []
foreach call : ['coder_decompress', 'group_create', 'pipeline_create', 'supplier_read']
  guarded_calls += '-Wl,--wrap=' + call
endforeach
guarded_module = shared_module('guarded', 'guard.c',
  objects: wick_module.extract_all_objects(recursive: false),
  include_directories: [module_includes, test_includes], link_args: guarded_calls,
  link_with: module_kernels, dependencies: module_libraries, gnu_symbol_visibility: 'hidden')

wrapped_calls = []
foreach call : [
  'dlopen', 'dlclose', 'live_tick', 'take_box', 'take_chunk_range', 'take_file', 'take_new_file',
  'take_radius',
  'server_stop', 'uv_accept', 'uv_close', 'uv_read_start', 'uv_read_stop', 'uv_tcp_init',
  'uv_tcp_nodelay', 'uv_write']
  wrapped_calls += '-Wl,--wrap=' + call
endforeach

fuzz_sources = files('fuzz.c', 'stateless_host.c', 'workshop.c', '../pack/polar_sample.c')
foreach name : [
  'blocks', 'datapack', 'edit', 'import', 'members', 'nbt', 'pack', 'packets', 'polar', 'region',
  'scenario', 'scene', 'schematic', 'state', 'undo']
  fuzz_sources += files(name + '_target.c')
endforeach
fuzz_dep = declare_dependency(
  link_whole: static_library('fuzz_targets', fuzz_sources,
    dependencies: [saved_world_dep, zstd_dep]),
  link_args: wrapped_calls, dependencies: [saved_world_dep, support_dep, zstd_dep])

test('fuzz replay', executable('fuzz_replay_test', 'replay_test.c', dependencies: fuzz_dep),
  env: test_env + {'WICK_MODULE': guarded_module.full_path()}, depends: guarded_module,
  suite: 'fuzz', timeout: 120)

# Only clang can link it, and `./dev fuzz` asks for it by name.
executable('wick-fuzz', 'fuzzer_main.c',
  link_args: '-fsanitize=fuzzer', dependencies: fuzz_dep, build_by_default: false)
