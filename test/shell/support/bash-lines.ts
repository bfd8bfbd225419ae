import fc from "fast-check";

export const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const rows = (text) =>
  text.raw[0]
    .trim()
    .split(/\n\s*/)
    .map((row) => row.replaceAll("¶", "\n").replaceAll("§", "$").replaceAll("´", "`"));

/**
 * Small lines, each about one thing. `pass` and `fail` only note their arguments, and every path is relative.
 * `%%` becomes a number of its own, `¶` a line break, `§` a dollar and `´` a backtick.
 */
export const LINES = rows`
  pass %% > out%%
  fail %% 2>> out%%
  pass %% &> out%%
  pass %% >| out%%
  pass %% >& out%%
  pass %% 3<> out%%
  > out%% pass %%
  { exec {fd}> out%%; }
  ( exec > out%%; pass %% )
  ( exec 3> out%%; echo a >&3 )
  'pass' "%%" {a,b} x{1..3} {a,b}{c,d} {a,{b,c}} {01..03} {a..e..2} {a} {}
  { v=q; pass %% {a,$v} {"a b",c} x{,y} {a\,b,c}; }
  p\ass %% a\ b "a\"b" 'a\b' "a\b" $'a\tb\x41\101' $"c" "" ''
  pa""ss %% a\¶b "c\¶d" a#b
  {pass,%%,a}
  pass %% *.txt sub/* ?.txt [ab].txt [!a].txt "*.txt" none* */ .h* s*/c.*
  pass %% [[:alpha:]].txt [a-b].txt
  pass %% ~ ~/a "~" a=~/b ~+
  { v="a  b"; pass %% $v "$v" x$v"y" §{v}z; }
  { v=; pass %% $v "$v" §{v:-a b} "§{v:-a b}" §{v:+c}; }
  { v=; pass %% §{v-a} §{v+b}; }
  { unset v; pass %% §{v-a} §{v+b} §{v:-c}; }
  { unset v; : §{v:=a}; pass %% $v; }
  { v=; : "§{v:=out%%}"; echo a > "$v"; }
  { v=a/b.c.d; pass %% §{v%.*} §{v#*/} §{v##*.} §{v/b/x} §{v//./x}; }
  { v=a.b; pass %% §{v/#a/x} §{v/%b/x} §{v^^} §{v:1:1} §{#v}; }
  { v='a*b'; pass %% "§{v%"*b"}" "§{v#'a*'}"; }
  { v='*.txt'; pass %% $v "$v"; }
  { v=a; v+=b; w=$v$v; pass %% $w; }
  { v=a; v=b pass %% $v; pass %% $v; }
  { v=pass; $v %%; "$v" %%; }
  { v="pass %% a"; $v; }
  { v=w; w=a; pass %% §{!v}; }
  { v=a; declare -n r=v; r=b; pass %% $v; unset -n r; }
  { a=(pass %% "b c"); "§{a[@]}"; }
  { a=(b c); a+=(d); pass %% "§{a[*]}" §{a[1]} $a "x§{a[@]}y"; }
  { a=(); pass %% "§{a[@]}"; }
  { a=(b c); a[1]=d; pass %% "§{a[@]}"; }
  { a=([1]=b [0]=c); pass %% "§{a[@]}"; }
  { a=(b c); unset 'a[0]'; pass %% "§{a[@]}"; }
  { declare -A m=([k]=b); pass %% "§{m[@]}"; }
  { declare -a a=(b c); pass %% "§{a[@]}"; }
  { n=1; ((n++)); pass %% $n; }
  { n=1; : $((n+=1)); echo a > out%%-$n; }
  { n=1; let n=n+1; pass %% $n; }
  { n=7; for ((n=0; n<2; n++)); do pass %% $n; done; }
  ( set -- a "b c"; pass %% "$@" $* "$*" $1 "§{2}"; shift; pass %% "$@" )
  ( set a b; pass %% $1 )
  ( set -- a; set b; pass %% $1 )
  ( set -- pass %% a; "$@" )
  ( set -- a b c; pass %% "§{@:2}" )
  ( set -- a b; while [ $# -gt 0 ]; do pass %% $1; shift; done )
  ( set -f; pass %% *.txt )
  ( shopt -s dotglob; pass %% * )
  ( shopt -s nullglob; pass %% none* a )
  ( shopt -s globstar; sed -i s/a/%%/ **/*.txt )
  ( export v=a; bash -c 'pass %% $v' )
  ( v=a; export v; v=b; sh -c 'pass %% $v' )
  ( v=a bash -c 'pass %% $v' )
  ( f() { pass %% "$1"; }; export -f f; bash -c 'f a' )
  ( f() { local v=b; pass %% $v; }; v=a; f; pass %% $v )
  ( f() { declare v=b; }; v=a; f; pass %% $v )
  ( f() { local v; pass %% "$v"; }; v=a; f )
  ( f() { local a=(x); }; a=(b); f; pass %% $a )
  ( f() { cd sub; }; f; echo a > out%% )
  ( f() { pass %%; } > out%%; f )
  ( function f { "$@"; }; f pass %% a )
  ( pass() { :; }; command pass %% )
  ( pass() { :; }; unset -f pass; pass %% )
  ( if fail %%; then pass() { :; }; fi; pass %% )
  ( if pass %%; then f() { pass %%; }; else f() { fail %%; }; fi; f )
  ( trap 'pass %%' EXIT )
  ( trap 'echo a > $v' EXIT; v=out%% )
  ( v=a; trap 'pass %% $v' EXIT; v=b )
  ( trap f EXIT; f() { pass %%; } )
  ( trap 'echo a > out%%' EXIT; cd sub )
  { v=a; ! pass %% && v=b; pass %% $v; }
  { v=a; pass %% || v=b; pass %% $v; }
  { v=a; if fail %%; then v=b; fi; pass %% $v; }
  { v=a; ( v=b ); echo | v=c; pass %% $v; }
  { v=a; for i in 1 2; do pass %% $v $i; v=b; done; }
  { v=a; while [ $v != c ]; do pass %% $v; [ $v = b ] && v=c || v=b; done; }
  { v=a; until pass %% $v; do :; done; }
  for v in *.txt; do cp "$v" "§{v%.txt}.bak%%"; done
  for v in $(echo a b) {1..2}; do pass %% $v; done
  printf 'a b\nc d\n' | while read -r v w; do pass %% $w $v; done
  printf 'a b\nc d\n' | { read v; read w; pass %% $v $w; }
  printf 'a:b\n' | while IFS=: read -r v w; do pass %% $v $w; done
  printf 'a\0b c\0' | while IFS= read -r -d '' v; do pass %% "$v"; done
  printf 'a,b,' | while read -d , v; do pass %% "$v"; done
  while read v; do pass %% $v; done < list
  while read -u 3 v; do pass %% $v; done 3< list
  while read v; do pass %% $v; done < <(echo a; echo b)
  { REPLY=b; read <<< a; pass %% $REPLY; }
  { read v <<< 'a\ b'; pass %% "$v"; }
  { read -a a <<< 'b c'; pass %% "§{a[@]}"; }
  { mapfile -t a < list; pass %% "§{a[@]}"; }
  { printf -v v '%s-%s' a b; pass %% $v; }
  pass %% $(printf '%03d %5s %.1s' 7 a bc)
  eval "$(printf '%q ' pass %% 'a b')"
  pass %% "$(echo a; echo b)" $(echo -n c) ´echo d´ "$(< list)" $(cat list)
  pass %% $(echo a >&2) $(echo b 2>&1) $(echo c > /dev/stdout)
  pass %% $(fail %% && echo a; echo b)
  pass %% $(basename sub/c.txt .txt) $(dirname sub/c.txt) $(basename -s .txt a.txt)
  pass %% $(head -n 1 list) $(tail -n 1 list)
  pass %% $(sort -r list)
  pass %% $(grep b list)
  pass %% $(echo a | tr a b) $(echo a | sed s/a/b/)
  pass %% $(cat -n list)
  : $(pass %%) "´pass %%´" §{none:-$(pass %%)} $(( $(pass %%) + 1 )) <(pass %%)
  { v=a; : §{v:+$(pass %%)} §{v/a/$(pass %%)} §{v:$(pass %%)0}; }
  { a[$(pass %%)0]=b; }
  { a=($(pass %%)); }
  { export v=$(pass %%); }
  [[ -n $(pass %%) || a == $(pass %%) ]]
  (( $(pass %%) 1 ))
  case $(pass %%) in $(pass %%)) pass %%;; esac
  : {a,$(pass %%)}
  : > "out%%$(pass %%)"
  echo 'pass %%' | tee >(bash) > /dev/null
  echo a > >(cat > out%%)
  { cat > out%% <<E¶$(pass %%) ´pass %%´¶E¶}
  { bash <<'E'¶v=a; pass %% $v¶E¶}
  { v=a; bash <<E¶pass %% $v \$HOME¶E¶}
  { cat <<-E | sh¶	pass %%¶	E¶}
  bash <<< 'pass %%'
  bash -s a <<< 'pass %% $1'
  bash - <<< 'pass %%'
  bash <(echo pass %%)
  echo pass %% | cat | sh
  echo pass %% 2>/dev/null >&1 | sh
  source <(echo pass %%)
  source /dev/stdin <<< 'pass %%'
  { echo 'pass %% $1' > s.sh; bash s.sh a; . ./s.sh b; sh < s.sh; }
  { echo 'pass %%' > s.sh; echo 'pass %%' >> s.sh; chmod +x s.sh; ./s.sh; }
  { echo 'pass %%' > s.sh; cp s.sh t.sh; mv t.sh u.sh; bash u.sh; }
  { { echo 'pass %%'; echo 'pass %%'; } > s.sh; bash -e s.sh; }
  ( echo 'v=a' > s.sh; . ./s.sh; pass %% $v )
  ( echo 'set -- a' > s.sh; set -- b; . ./s.sh; pass %% $1 )
  bash -c 'pass %% "$0" "$@"' a b c
  bash -euo pipefail -c 'pass %%'
  bash -c -- 'pass %%'
  bash --norc -xc 'pass %%'
  bash +x -c 'pass %%'
  eval pass %% '"a b"'
  eval -- 'pass %%'
  ( cd sub; echo a > out%%; cd ..; echo a > out%% )
  ( cd sub && cd - && echo a > out%% )
  ( cd none; echo a > out%% )
  ( cd none || cd sub; echo a > out%% )
  ( grep -q z list && cd sub; echo a > out%% )
  ( cd -P -- sub; touch "$PWD/out%%" "$(pwd)/out%%" )
  ( pushd sub; touch out%%; popd; touch out%% )
  ( pushd sub; pushd; touch out%% )
  ( mkdir -p new/deep && cd $_ && touch out%% )
  ( for v in sub none; do cd $v; touch out%%; done )
  env v=a pass %%
  env -u v -- pass %% -i
  env - PATH="$PATH" LOG="$LOG" pass %%
  env -S 'pass %% "a b"'
  env -C sub touch out%%
  timeout -s KILL 9 pass %% -k
  timeout --foreground -k 1 9s pass %%
  nice -n 1 pass %%
  nice -1 pass %%
  nohup pass %%
  stdbuf -oL pass %%
  setsid -w pass %%
  flock out%% pass %%
  flock -n out%% -c 'pass %%'
  time -p pass %%
  command -- pass %%
  builtin eval 'pass %%'
  ( exec -a b pass %% )
  { pass %% & wait; }
  { coproc pass %%; wait; }
  echo a b | xargs pass %%
  echo a b c | xargs -n 2 pass %%
  printf 'a b\nc\n' | xargs -L 1 pass %%
  printf 'a b\nc\n' | xargs -I {} pass %% x{}
  printf 'a b\0c\0' | xargs -0 -r pass %%
  printf 'a,b' | xargs -d , pass %%
  echo "'a b' c" | xargs pass %%
  xargs -a list pass %%
  xargs -I _ sh -c 'echo a > _.%%' < list
  echo pass %% | xargs env
  echo a | xargs echo pass %% | sh
  echo out%% | xargs touch
  find . -name c.txt -exec pass %% {} \;
  find sub -type f -exec pass %% {} + -exec pass %% \;
  find sub -name c.txt -execdir touch out%% \;
  find sub -name c.txt -exec sh -c 'echo a >> "$1"' _ {} \;
  find sub -name c.txt -exec cp {} {}.%% \;
  find . -name a.txt -fprint out%%
  find . -name '?.txt' | xargs sed -i s/a/%%/
  grep -l a *.txt | xargs sed -i s/a/%%/
  git -c alias.go='!pass %%' go a
  awk 'BEGIN { system("pass %%") }'
  awk 'BEGIN { print "a" > "out%%" }'
  awk 'BEGIN { print "a" | "pass %%" }'
  awk 'BEGIN { "pass %%" | getline }'
  perl -e 'system("pass %%"); open(F, ">", "out%%")'
  perl -e 'system "pass", "%%"; open F, ">out%%"'
  perl -pi.bak -e 's/a/%%/' a.txt
  echo a | tee out%% -a out%%
  touch out%% -- -out%%
  cp a.txt b.txt sub
  cp -t sub a.txt
  cp -r sub new%%
  cp -r sub/. new%%
  cp --parents sub/c.txt sub
  { cp -r sub new%%; for v in new*/*.txt; do echo a >> $v; done; }
  mv b.txt out%%
  mv b.txt sub/
  ln -s a.txt out%%
  install -D a.txt new%%/deep/a
  dd if=a.txt of=out%%
  truncate -s 1 out%%
  sed -i s/a/%%/ a.txt b.txt
  sed -i.bak -e s/a/%%/ a.txt
  sed -ni p\;p a.txt
  sed -n 'w out%%' a.txt
  sed 's/a/b/w out%%' a.txt
  sort -o out%% list
  uniq list out%%
  split -l 1 list out%%
  tar cf out%% a.txt
  tar -czf out%% sub
  gzip -k a.txt
  gzip b.txt
  printf '%s\n' '--- a/a.txt' '+++ b/a.txt' '@@ -1 +1 @@' -a +b | patch -p1
  printf '%s\n' '--- /dev/null' '+++ b/out%%' '@@ -0,0 +1 @@' +b | git apply
`;

/** Lines that only decide whether others run. */
const STATUSES = ["pass %%", "fail %%", "exit 0", "exit 1", "return 1", "true", "false", "set -e", "set -o pipefail"];

/** These lines, put together in every way that the shell has. */
export const scriptsOf = (lines) =>
  fc.letrec((tie) => {
    const of = (count, build) => fc.tuple(...Array(count).fill(tie("script"))).map((parts) => build(...parts));
    return {
      script: fc.oneof(
        { maxDepth: 4, depthSize: "medium" },
        fc.oneof(fc.constantFrom("pass %%", "fail %%", ...STATUSES), fc.constantFrom(...lines)),
        of(2, (a, b) => `${a}; ${b}`),
        of(3, (a, b, c) => `${a}; ${b}\n${c}`),
        of(2, (a, b) => `${a} && ${b}`),
        of(2, (a, b) => `${a} || ${b}`),
        of(2, (a, b) => `{ ${a}; } | { ${b}; }`),
        of(1, (a) => `{ ${a}; }`),
        of(1, (a) => `( ${a} )`),
        of(1, (a) => `{ ! { ${a}; }; }`),
        of(2, (a, b) => `if ${a}; then ${b}; fi`),
        of(3, (a, b, c) => `if ${a}; then ${b}; else ${c}; fi`),
        of(1, (a) => `for i in 1; do ${a}; done`),
        of(1, (a) => `while :; do ${a}; break; done`),
        of(1, (a) => `case x in x) ${a};; esac`),
        // Named by its length, a function can't call itself.
        of(1, (a) => `step${a.length}() { ${a}; }; step${a.length}`),
        of(1, (a) => `: "$( ${a} )"`),
        of(1, (a) => `eval ${quoted(a)}`),
        of(1, (a) => `bash -c ${quoted(a)}`),
        of(1, (a) => `bash -ec ${quoted(a)}`),
        of(1, (a) => `echo ${quoted(a)} | bash`),
        of(1, (a) => `env v=z timeout 9 bash -c ${quoted(a)}`),
        of(1, (a) => `echo a | xargs bash -c ${quoted(a)}`),
        of(1, (a) => `find . -maxdepth 0 -exec bash -c ${quoted(a)} \\;`),
      ),
    };
  }).script;
