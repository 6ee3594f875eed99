import { execFileSync } from 'node:child_process';
import { write } from './folders.js';

/** The least that git takes for a repository, which is quicker than `git init`. */
export function makeRepository(folder, config = '') {
  write(folder, {
    '.git/HEAD': 'ref: refs/heads/main\n',
    '.git/config': config,
    '.git/objects/.keep': '',
    '.git/refs/.keep': '',
  });
}

/** Runs git without the user's own settings. */
export function git(cwd, args, home = cwd) {
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** The files that git does not ignore, without dot files. Git names a nested repository, and is asked again there. */
export function listedByGit(cwd, home = cwd) {
  return git(cwd, ['ls-files', '-z', '--others', '--exclude-standard'], home)
    .split('\0')
    .filter((path) => path !== '' && !/(^|\/)\./.test(path))
    .flatMap((path) =>
      path.endsWith('/') ? listedByGit(`${cwd}/${path}`, home).map((inner) => path + inner) : [path],
    )
    .sort();
}
