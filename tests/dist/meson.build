# archives_test.sh builds this for each platform. Here it is built so that it is linted.
executable('packs', 'packs.c', dependencies: wick_dep)

test('reference of the ABI', find_program('reference_test.py'), args: cc.cmd_array(),
  suite: ['dist', 'once'])
