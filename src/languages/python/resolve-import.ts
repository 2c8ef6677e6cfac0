import { folderOf, foldersUp, join, prefixesOf } from '../../system/index.js';
import type { ImportRequest, Resolution } from '../imports/import-rules.js';
import type { ProjectFiles } from '../imports/project.js';

export const MANIFEST =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|pytest\.ini|Pipfile|requirements[^/]*(\/[^/]+)?\.(txt|in))$/;
const ENDINGS = ['/__init__.py', '.py', '.pyx', '.pyi', '/__init__.pyi'];
const ROOT_SETTING = /^[ \t]*(?:where|pythonpath|package[-_]dir|python-source)\s*=\s*(.*)|\bfrom\s*=\s*(".*?")/gm;

export function resolveImport(imported: ImportRequest, from: string, project: ProjectFiles): Resolution {
  const { specifier, member, form } = imported;
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const parts = specifier.slice(dots).split('.').filter(Boolean);
  if (dots > 0) return find(join(folderOf(from), '../'.repeat(dots - 1), ...parts), member, project);

  const [top = ''] = parts;
  const packages = prefixesOf(member === undefined ? parts : [...parts, member], '.');
  const isStandard = STANDARD_LIBRARY.has(top);
  const near = rootsAbove(from, project);
  const roots = isStandard
    ? near.filter((root) => root === folderOf(from))
    : [...near, ...project.derive(projectRoots)];
  const results = [...new Set(roots)].map((root) => find(join(root, ...parts), member, project));
  const found = results.find(({ files }) => files.length > 0);
  if (found) return found;
  const isOurs = roots.some((root) => find(join(root, top), undefined, project).files.length > 0);
  const isInstalled = isStandard || project.derive(requiredWords).has(top.toLowerCase());
  const tail = parts.join('/');
  const isElsewhere = form === 'own search path' && ENDINGS.some((end) => project.endingIn(tail + end).length > 0);
  const certain = (isOurs || !isInstalled) && !isElsewhere && results.every((result) => result.certain);
  return { files: [], certain, tried: results.flatMap(({ tried = [] }) => tried), packages };
}

function find(module: string, member: string | undefined, project: ProjectFiles): Resolution {
  const places = (path: string): string[] => ENDINGS.map((ending) => join(path + ending));
  const inner = member === undefined ? [] : places(join(module, member));
  const tried = [...inner, ...places(module)];
  const file = tried.find((path) => project.has(path));
  if (file !== undefined)
    return { files: [file], certain: true, tried, member: inner.includes(file) ? undefined : member };
  // A folder without `__init__.py` is a package too, though one with no file to point to.
  const isNamespace = project.derive(moduleFolders).has(join(module, member ?? ''));
  return { files: [], certain: !isNamespace, tried };
}

/** A script finds what is beside it, and a package what is beside its top folder. */
function rootsAbove(from: string, project: ProjectFiles): string[] {
  const folders = foldersUp(from).filter((folder) => folder === '' || !project.has(join(folder, '__init__.py')));
  return folders.flatMap((folder) => [folder, join(folder, 'src')]);
}

/** The projects of the repository, which may be installed for each other. */
function projectRoots(project: ProjectFiles): string[] {
  return [...project.manifests]
    .filter(([path]) => !/requirements|Pipfile|(^|\/)(tests?|fixtures?)\//.test(path))
    .flatMap(([path, text]) => {
      const named = [...text.matchAll(ROOT_SETTING)].flatMap(([, a, b]) => (a ?? b)?.match(/[\w./-]+/g) ?? []);
      return ['', 'src', ...named].map((folder) => join(folderOf(path), folder));
    });
}

/** The first word of each line and string in the manifests, the projects' own names aside. */
function requiredWords({ manifests }: ProjectFiles): Set<string> {
  const text = [...manifests.values()].join('\n').replace(/\b(name|packages|py[-_]modules|include)\s*=.*/g, '');
  const words = [...text.matchAll(/(?:^[ \t]*|["'])([\w-]+)(?![\w.:/-])/gm)];
  const names = words.map(([, word = '']) => word.toLowerCase().replaceAll('-', '_'));
  // PyYAML gives `yaml`, and python-dateutil `dateutil`.
  return new Set(names.flatMap((name) => [name, name.replace(/^(python_|py)|_?(python|py)$/, '')]));
}

function moduleFolders(project: ProjectFiles): Set<string> {
  return new Set(project.matching(/\.py$/).flatMap(foldersUp));
}

/** The public top-level modules. A file of the same name that is deleted leaves its importers with these. */
const STANDARD_LIBRARY: ReadonlySet<string> = new Set(
  `abc aifc argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2
  cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall concurrent
  configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal
  difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput
  fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq
  hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3
  linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt
  multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib
  pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd
  py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy
  sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd
  sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau
  symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit
  tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata
  unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp
  zipfile zipimport zlib zoneinfo`.split(/\s+/),
);
