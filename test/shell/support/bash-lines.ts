export const rows = (text) =>
  text.raw[0]
    .trim()
    .split(/\n\s*/)
    .map((row) => row.replaceAll("¶", "\n").replaceAll("§", "$").replaceAll("´", "`"));

/**
 * Small lines, each about one thing. `pass` and `fail` only note their arguments, and every path is relative.
 * `%%` becomes a number of its own, `‰` two percent signs, `¶` a line break, `§` a dollar and `´` a backtick.
 */
export const PREDICTED = rows`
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
  { v=a; ( v=b ); echo | v=c; pass %% $v; }
  { v=a; for i in 1 2; do pass %% $v $i; v=b; done; }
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
  pass %% $(basename sub/c.txt .txt) $(dirname sub/c.txt) $(basename -s .txt a.txt)
  : $(pass %%) "´pass %%´" §{none:-$(pass %%)} $(( $(pass %%) + 1 )) <(pass %%)
  { v=a; : §{v:+$(pass %%)} §{v/a/$(pass %%)} §{v:$(pass %%)0}; }
  { a[$(pass %%)0]=b; }
  { a=($(pass %%)); }
  { export v=$(pass %%); }
  [[ -n $(pass %%) || a == $(pass %%) ]]
  (( $(pass %%) 1 ))
  case $(pass %%) in $(pass %%)) pass %%;; esac
  : {a,$(pass %%)}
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
  find sub -name c.txt -exec sh -c 'echo a >> "$1"' _ {} \;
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
  tar cf out%% a.txt
  tar -czf out%% sub
  gzip -k a.txt
  gzip b.txt
  printf '%s\n' '--- a/a.txt' '+++ b/a.txt' '@@ -1 +1 @@' -a +b | patch -p1
  printf '%s\n' '--- /dev/null' '+++ b/out%%' '@@ -0,0 +1 @@' +b | git apply
  ( IFS=,; v=a,b,,c,; pass %% $v "$v" x$v )
  ( IFS=', '; v=' a , b  c,,d '; pass %% $v x$v"y" )
  ( IFS=; v='a b'; pass %% $v )
  ( IFS=$'\n'; for v in $(printf 'a b\nc\n'); do touch "out%%$v"; done )
  ( old=$IFS; IFS=:; v=a:b; set -- $v; IFS=$old; v='c d'; pass %% $2 $v )
  ( IFS=:; unset IFS; v='a:b c'; pass %% $v )
  ( IFS=,; a=(b c); pass %% "§{a[*]}" §{a[*]} "§{a[@]}"; set -- d e; pass %% "$*" )
  ( IFS=_; v=pass_%%_a; $v )
  ( IFS=,; bash -c 'v=a,b; pass %% $v' )
  { IFS=, read -ra a <<< 'b,c d,,e'; pass %% "§{a[@]}"; }
  { IFS=: read v w <<< 'a:b:c:'; pass %% "$v" "$w"; }
  { IFS=: read v w <<< 'a:b:'; pass %% "$v" "$w"; }
  { IFS= read -r v <<< '  a  '; read w <<< '  b   c '; pass %% "$v" "$w"; }
  { read v w <<< 'a\ b  c  d'; pass %% "$v" "$w"; }
  { read -r -d '' v <<E¶a¶b¶E¶pass %% "$v"; }
  { read -p a -t 9 -s v <<< b; pass %% $v; }
  { read 'a[1]' <<< b; pass %% "§{a[1]}"; }
  { read v < list; pass %% $v; }
  printf 'a\n\nb' | while IFS= read -r v || [ -n "$v" ]; do pass %% "$v"; done
  printf 'a\nb\nc\nd\n' | while read v && read w; do pass %% $v $w; done
  printf 'a\nb\nc\n' | { read v; while read w; do pass %% $v $w; done; }
  printf 'a\npass %%\n' | { read v; bash; }
  printf 'a\nb\n' | while :; do read v || break; touch out%%$v; done
  printf 'a\nb\n' | until ! read v; do touch out%%$v; done
  printf 'a\nb\n' | for i in 1 2; do read v; pass %% $v; done
  { a=(); while read v; do a+=("$v"); done < list; pass %% "§{a[@]}"; }
  { mapfile a < list; pass %% "§{a[@]}"; }
  { mapfile -t -s 1 -n 1 a < list; pass %% "§{a[@]}"; }
  { readarray -td, a < <(printf b,,c); pass %% "§{a[@]}"; }
  { mapfile -d '' a < <(printf 'b\nc\0d\0'); pass %% "§{a[@]}"; }
  { a=(); printf -v 'a[1]' %s b; pass %% "§{a[@]}"; }
  pass %% $(echo -e 'a\tb\0101\cd') $(echo -E 'a\tb') $(echo -- a)
  pass %% $(seq 3) $(seq 2 3) $(seq 5 -2 1)
  pass %% $'\e[a\u0041\cA\'' $'a\0b'
  ( set -- a; shift 2; pass %% $1 $# )
  ( set -- a b c; pass %% "§{@: -1}" "§{@:1:2}" "§{*:2}" §{#} §{#@} §{#1} "§{@/a/z}"; i=2; pass %% §{!i} )
  ( set -- a b; pass %% §{!#}; for v; do pass %% $v; done )
  ( shopt -s extglob¶eval 'pass %% !(a).txt @(a|b).txt +([ab]).t?(x)t *(z)list s@(ub|x)/*' )
  ( shopt -s extglob¶eval 'rm -rf !(a.txt|sub)' )
  ( shopt -s extglob¶v='@(a|z).txt'; pass %% $v "$v" )
  ( shopt -s extglob¶eval 'v="aab  "; pass %% "§{v##+(a)}" "§{v//@(a|b)/x}"' )
  bash -O extglob -c 'v=a; pass %% !($v|list|sub).txt'
  ( shopt -s nocaseglob; pass %% A*.TXT )
  ( fail %% && set -f; pass %% *.txt )
  ( set -o noglob; pass %% *; set +f; pass %% *.txt )
  { fail %% && rm a.txt; for v in *.txt; do echo %% >> $v; done; }
  { rm b.txt; touch c.txt; pass %% *.txt; }
  { mv sub new%%; for v in new*/*; do echo a >> $v; done; }
  ( shopt -s expand_aliases¶alias go='pass %% a'¶eval go b )
  bash -c 'shopt -s expand_aliases¶alias pass="pass %%" go="pass "¶pass a¶go b'
  sh -c 'alias go="cd sub;"¶go touch out%%'
  ( alias pass=:; pass %% )
  sh -c 'alias pass=:¶unalias pass¶pass %%'
  ( hash -p "$(command -v pass)" go; go %% )
  ( mkdir bin%%; echo 'pass %%' > s.sh; chmod +x s.sh; PATH=$PWD:$PATH; s.sh )
  ( exec 3> s.sh; echo 'pass %%' >&3; exec 3>&-; bash s.sh )
  ( exec {fd}> s.sh; echo 'pass %%' >&$fd; exec {fd}>&-; bash s.sh )
  ( exec 3>&1 > /dev/null; echo 'pass %%' >&3 ) | sh
  ( exec 3< list; read -u 3 v; read w <&3; pass %% $v $w )
  ( exec < list; read v; pass %% $v )
  ( exec 3<<< 'pass %%'; bash <&3 )
  bash /dev/fd/3 3<<< 'pass %%'
  { echo 'pass %%' >&3; } 3>&1 | sh
  { echo 'pass %%' >&2; } 2>&1 | sh
  { echo 'pass %%' >&2; } |& sh
  { echo 'pass %%' > /dev/stderr; } 2>&1 > /dev/null | sh
  echo 'pass %%' 3>&1 1>&2 1>&3 | sh
  { { echo 'pass %%' >&2; } 2> s.sh; sh s.sh; }
  { echo 'pass %%' 2> s.sh >&2; sh s.sh; }
  { echo 'pass %%' &> s.sh; sh s.sh; }
  { echo 'pass %%' > out%% > s.sh; sh s.sh; }
  { echo 'pass %%' | tee /dev/fd/3 > /dev/null; } 3>&1 | sh
  { echo 'pass %%' | tee /dev/stderr > /dev/null; } 2>&1 | sh
  { v=$( { echo a >&2; } 2>&1 ); pass %% $v; }
  { echo 'pass %%' > >(sh); wait $!; }
  ( exec > >(tee out%%); echo a )
  ( coproc named { pass %% > out%%; }; wait )
  ( false && cd sub; touch out%% )
  ( fail %% && cd sub; touch out%% )
  ( cd sub && fail %% && cd ..; touch out%% )
  ( pass %% || cd sub; touch out%% )
  ( fail %% && cd sub || touch out%% )
  ( cd none && cd ..; touch out%% )
  ( cd none; touch "$(pwd)/out%%" )
  ( cd none; { echo a; } > out%% )
  ( cd none; for v in *.txt; do echo %% >> $v; done )
  ( cd none; sh -c 'touch out%%' )
  ( cd none; cd sub; touch out%% )
  ( cd none; while read v; do pass %% $v; done <<< $'a\nb' )
  ( cat none && v=b && cd sub; touch out%% )
  ( cd none || cd gone; touch out%% )
  ( cd a.txt; touch out%% )
  ( if cd none; then :; else touch out%%; fi )
  ( if fail %%; then :; elif cd sub; then :; fi; touch out%% )
  ( if pass %%; then touch out%%; elif cd sub; then :; fi )
  ( mkdir -p deep/a/b; cd deep/a/b; until [ -d a ]; do touch out%%; cd ..; done )
  ( cd sub; cd ..; touch ~-/out%% "$OLDPWD/out%%" )
  ( CDPATH=sub; mkdir -p sub/in; cd in; touch out%% )
  ( HOME=$PWD/sub; cd; touch out%% ~/out%% )
  ( mkdir -p in; pushd sub; pushd ../in; pushd +2; touch out%%; popd; touch out%% )
  ( pushd -n sub; touch out%%; popd; touch out%% )
  ( pushd sub; popd +1; touch out%% )
  ( pushd none; touch out%%; popd; touch out%% )
  ( builtin cd sub; command cd ..; eval cd sub; v=a cd .; touch out%% )
  ( cd sub | :; cd sub & wait; touch out%% )
  ( ln -s sub link; cd link; touch out%% )
  ( ln -s sub link; echo a > link/out%%; rm link/c.txt; rm link )
  ( ln -s a.txt link; echo %% >> link; rm link )
  ( ln b.txt hard; echo %% > hard; rm hard )
  ( ln -s ../a.txt sub/link; cp list sub/link; rm sub/link )
  { v=a; for i in 1 2; do touch out%%$v; continue; v=b; done; }
  ( f() { pass %% && return; cd sub; }; f; touch out%% )
  ( for i in 1; do pass %% && continue; cd sub; done; touch out%% )
  ( case x in x) cd sub;& y) touch out%%;; esac )
  ( shopt -s lastpipe; v=a; echo b | read v; pass %% $v; echo | cd sub; touch out%% )
  { v=abcdef; n=2; pass %% §{v:n} §{v: -2} §{v:1:-1} §{v:$n:n+1} §{v::1} §{v:9} §{v:(-3):1}; }
  { v=aB; pass %% §{v^} §{v,,} §{v@U} §{v@L} §{v@u} §{v@Q}; }
  { v=a.b.c; pass %% §{v/.*/x} §{v//[ab]/x} §{v/#/x} §{v/%/x} §{v//.} §{v/?/} §{v//\./\/} §{v/z/y}; }
  { v=a.b.c; pass %% §{v‰.*} §{v‰z}; }
  { v='a*b?'; w='*'; pass %% "§{v#a$w}" "§{v#a"$w"}" "§{v%\?}" "§{v//"$w"/x}"; }
  { v=; pass %% §{v:-"a b"} §{v:-a\ b} §{v:-'c d' e} "§{v:-"f g"}" §{v:-§{v:-h}} §{v:-~}; }
  { v=; pass %% "§{v:-'a'}"; }
  { v=; pass %% §{v:-*.txt}; }
  { v='a b'; pass %% §{v:+-f "$v"} §{v:?a} "§{v:+}"; }
  { a=('b c' d); pass %% §{a[@]+"§{a[@]}"} "§{a[@]:-x}"; a=(); pass %% §{a[@]+"§{a[@]}"} "§{a[@]:-x}"; }
  { a=(b c d); i=1; pass %% §{a[i]} §{a[$i+1]} §{a[-1]} §{#a[@]} §{#a[0]} "§{!a[@]}" "§{a[@]:1}" "§{a[@]: -1}" "§{a[@]/#/x}" "§{a[@]^}"; }
  { a=(b c); a[5]=d; a+=(e); a[0]+=f; pass %% "§{!a[@]}" "§{a[@]}" §{a[6]}; }
  { a=(b c); a=d; a+=e; pass %% "§{a[@]}"; }
  { a=(b c); for i in "§{!a[@]}"; do touch "out%%§{a[$i]}"; done; }
  { a=(b); a=("§{a[@]}" c *.txt $(echo d e)); a[§{#a[@]}]=f; pass %% "§{a[@]}"; }
  ( declare -A m=([k]=b ["l m"]=c); m[n]=d; i=k; unset 'm[n]'; pass %% §{m[$i]} "§{m["l m"]}" §{m[n]-e} §{#m[@]} )
  ( declare -A m; m[k]=a; m+=([l]=b); for i in "§{!m[@]}"; do touch out%%$i§{m[$i]}; done )
  ( f() { local -n r=$1; r=b; }; v=a; f v; pass %% $v )
  ( f() { local -n r=$1; r+=(c); pass %% "§{r[@]}"; }; a=(b); f a; pass %% "§{a[@]}" )
  ( declare -n r=v; v=a; pass %% $r; unset r; pass %% "$v" )
  ( declare -n r; v=a; w=b; for r in v w; do pass %% $r; done )
  ( declare -i n=1+2; n+=2; n=n*2; pass %% $n )
  ( declare -u v=a; declare -l w; w=B; v+=c; pass %% $v $w )
  ( readonly v=a; declare v=b; read v <<< c; pass %% $v )
  ( f() { declare -g v=b; local w=c x; g; }; g() { w=d; pass %% $w; }; w=a; f; pass %% $v $w )
  ( f() { local v=$v; local a=("§{a[@]}" c); pass %% $v "§{a[@]}"; }; v=a; a=(b); f )
  ( f() { local v=b; unset v; pass %% "$v"; }; v=a; f; pass %% $v )
  ( f() { pass %% $v; w=b; g() { pass %%; }; }; v=a; v=c f; g; pass %% $v $w )
  ( f() { set -- b; }; set -- a; f; pass %% $1 )
  ( f() ( cd sub ); f; touch out%% )
  ( pass() { :; }; unset pass; pass %% )
  ( v=a; export v+=b; sh -c 'pass %% $v' )
  ( export v=a; read v <<< b; sh -c 'pass %% $v' )
  ( set -a; v=a; set +a; sh -c 'pass %% $v' )
  ( export $(echo v=a w=b); pass %% $v $w )
  ( v=w; declare "$v=a"; eval "$v+=b"; pass %% $w )
  ( v=a; v=b w=$v sh -c 'pass %% $v $w' > out%%$v )
  { n=3; pass %% $((n*2+1)) $((n<<1)) $((n>2?010:0x10)) $((-n/2)) $((n**2%5)) $((10#08)) $((!n)) $[n+1] $(($n+§{#n})); }
  { n=1; pass %% $((n++)) $((++n)) $((n-=2, n)) $n; }
  { n=1; a=(1 2); ((a[n]++)); let 'n += 2' n++; pass %% $n "§{a[@]}"; }
  for ((i=0, j=5; i<3; i++, j--)); do touch out%%$i$j; done
  { n=2; pass %% {1..$n} {3..1} {a..c}{1,2} {-1..1} {"a,b",c} {a,'b c'}d \{a,b} {a,b\}; }
  { v='a b'; pass %% {x,$v} {*.txt,z}; }
  { v=~/a:~/b; w=~; pass %% $v $w ~none x~ --a=~/b; }
  { cat > s.sh <<'E'¶pass %% a¶E¶sed -i s/a$/b/ s.sh; bash s.sh; }
  { echo '# pass %%' > s.sh; sed -i 's/^# //' s.sh; cp s.sh t.sh; bash t.sh; }
  { echo : > s.sh; sed -i '1a pass %%' s.sh; . ./s.sh; }
  { echo : > s.sh; perl -pi -e 's/:/pass %%/' s.sh; sh s.sh; }
  { echo 'pass %%' > s.sh; ln -sf s.sh t.sh; sh t.sh; }
  { sed -i s/a/z/ list; for v in $(cat list); do touch out%%$v; done; }
  { \pass %%; "pa"ss %%; command -p true; time { pass %%; }; ! ! pass %%; }
  { v='pass %%'; eval "$v" '&&' "$v"; bash -c "$v"; }
  { echo a > out%% 2>&1 < list; : <> out%%; : >> out%% 2>| out%%; }
  { echo %% > a.t*; }
  { cat <<A <<B > s.sh¶:¶A¶pass %%¶B¶sh s.sh; }
  { pass %% # ; fail %%¶}
  ( cd sub && { fail %% || exit; } ; cd ..; touch out%% )
  ( fail %% || { cd sub; false; } || touch out%% )
  ( cd sub; fail %% && popd; touch out%% )
  ( while cd sub; do touch out%%; done )
  ( until cd sub; do :; done; touch out%% )
  ( ! cd none && touch out%% )
  ( cd none 2>/dev/null && touch out%% || touch out%% )
  ( { cd none; } && :; touch out%% )
  ( f() { cd "$1"; }; f none || touch out%% )
  ( cd "$(dirname sub/c.txt)" && touch out%%; cd ""; touch out%% )
  ( cd sub extra; touch out%% )
  ( for v in */; do ( cd "$v" && touch out%% ); done )
  ( rm -r sub; cd sub; touch out%% )
  ( mv sub moved; cd moved; touch out%%; pass %% * )
  ( rm -r sub; mkdir sub; touch sub/d; pass %% sub/* )
  ( mkdir -p new/a; touch new/a/b; cp -r new two; for v in two/*/*; do echo a > $v; done )
  ( mkdir -p new; echo 'pass %%' > new/s.sh; mv new two; sh two/s.sh )
  ( mkdir -p new; echo 'pass %%' > new/s.sh; rm -r new; mkdir new; echo 'pass %%' >> new/s.sh; sh new/s.sh )
  ( cp -r sub two; echo a > two/d; for v in two/*; do echo b >> $v; done )
  ( ln -s sub link; cd -P link; cd ..; touch out%% )
  { echo 'pass %%' | tee s.sh > /dev/null; cat s.sh s.sh >> t.sh; sh t.sh; }
  { printf 'pass ' > s.sh; printf '%s\n' %% >> s.sh; sh s.sh; }
  { for v in a b; do echo "pass %% $v"; done > s.sh; sh s.sh; }
  { printf '#!/usr/bin/env bash\ncd "$(dirname "§{BASH_SOURCE[0]}")"; touch out%%\n' > sub/s.sh; bash sub/s.sh; }
  { echo 'cd "§{0%/*}"; touch out%%' > sub/s.sh; sh sub/s.sh; }
  { echo 'touch "$(dirname "$BASH_SOURCE")/out%%"' > sub/s.sh; . sub/s.sh; }
  { printf '#!/bin/sh -f\npass %% *\n' > s.sh; chmod +x s.sh; ./s.sh; }
  { echo 'pass %% *' > s.sh; sh -f s.sh; }
  ( echo v=a > s.sh; set -a; . ./s.sh; sh -c 'pass %% $v' )
  ( printf 'v=a\nw=b\n' > s.sh; export $(cat s.sh | xargs); pass %% $v $w )
  ( v=a; v=$(v=b; echo $v)$v; pass %% $v )
  ( v=a; f() { v=b; echo c; }; w=$(f); f > /dev/null; pass %% $v $w )
  ( v=a; : $(v=b) & v=c; wait; pass %% $v )
  ( v=a; while read w; do v=$w; done < list; pass %% $v "$w" )
  ( v=a; cat list | while read w; do v=$w; done; pass %% $v )
  ( v=a; read v < /dev/null; pass %% "$v" )
  ( v=a; v=b true; v=c :; v=d eval 'w=$v'; pass %% $v $w )
  ( v=a; for v in; do :; done; pass %% $v )
  ( v=a; [ -n "§{w:=b}" ]; case §{v:+c} in *) pass %% $v;; esac )
  ( v=a; unset -v v w; pass %% "§{v-b}" )
  ( v=-n; echo $v pass %% | sh )
  ( v='pass %% ; a'; $v )
  ( v='pass %% "a b"'; $v; eval $v )
  ( v=; $v pass %%; "$v" pass %% )
  ( v='>out%%'; eval echo a $v; pass %% $v )
  ( v='a\*'; pass %% $v; v='\*.txt'; pass %% $v )
  ( v='a.txt b*'; pass %% $v "$v"* x"$v" )
  ( v=sub; pass %% $v/* "$v"/*.txt ./s*/../a.* )
  ( set --; pass %% "$@" "a$@" "$*" "§{@:-b}" §{1:-c} "§{1+d}" )
  ( set -- '' a; pass %% $@ "$@" "x$@y" $# )
  ( set -- a b; set -- "$@" c; set -- "§{@:2}"; pass %% "$@" )
  ( set -- a b c d e f g h i j; pass %% $10 §{10} )
  ( set -euo pipefail; set -- a; set -x; pass %% $1 )
  ( a=(b c); b=("§{a[@]}"); unset a; pass %% "§{a[@]}" "§{b[@]}" "§{b}" $b[1] )
  ( a=(b c d); unset 'a[-1]' a[0]; pass %% "§{a[@]}" §{#a[@]} )
  ( a=(b.x c.x); pass %% "§{a[@]%.x}" "§{a[*]%.x}" "§{a[@]:0:1}" )
  ( a=( [2]=b c ); pass %% "§{!a[@]}" )
  ( a=(¶b # c¶d¶); pass %% "§{a[@]}" )
  ( a=b; a[1]=c; pass %% "§{a[@]}"; x[0]=d; pass %% "§{x[@]}" )
  ( f() { local a; a+=(b); local -a c=() d=(e); pass %% "§{a[@]}" "§{d[@]}"; }; f )
  ( f() { local v=$1; shift; g "$@"; pass %% $v; }; g() { local v=$1; pass %% $v; }; f a b )
  ( f() { echo "$1"; }; touch "$(f out%%)" )
  ( f() { cat; }; echo pass %% | f | sh )
  ( f() { pass %% $1; [ -z "$1" ] || f; }; f a )
  ( f() { g() { pass %%; }; }; f; g; eval "h() { pass %%; }"; h )
  ( cd() { builtin cd sub; }; cd none; touch out%% )
  ( f() { pass %% $1; }; export -f f; echo a | xargs -I{} bash -c 'f "$@"' _ {} )
  ( trap 'pass %%' EXIT; trap - EXIT; trap 'pass %%' INT TERM 0 )
  ( trap -- 'pass %% $1' EXIT; set -- a )
  ( trap 'pass %%' USR1; kill -USR1 $BASHPID )
  ( exec sh -c 'pass %%' )
  ( exec env v=a sh -c 'pass %% $v' > out%% )
  { cat <<E | sh¶pass %% \\a \" $(echo b) \¶c¶E¶}
  { cat <<"E" > s.sh && sh s.sh¶pass %% '$v'¶E¶}
  { v=$(cat <<'E'¶a ) b¶E¶); pass %% "$v"; }
  { while read v; do touch $v; done <<E¶out%%¶out%%¶E¶}
  pass %% "$(echo "a  $(echo "b")")" ´echo \´echo c\´´ "$(echo)" $(echo) "$(printf 'a\n\n')b"
  pass %% $(echo a | cat - list) $(cat < list) $(cat <(echo b) <(echo c))
  pass %% $(echo a > /dev/null; echo b 2>&-; { echo c; } >&2)
  pass %% $(cd sub; pwd) $(cd sub && ls) $(realpath sub) $(basename "$PWD") $(dirname a) $(basename sub/)
  pass %% $(printf '%s\n' a b | xargs) $(printf '%s,' a b) $(printf '%-3s|%3s' a b) $(printf -- -a) $(printf '%b' 'a\tb')
  pass %% "$(printf '%s' '\n' '%s')" "$(printf 'a\\b%s')" "$(echo 'a\nb')"
  sh -c 'echo "pass %%\npass %%"' | sh
  for v in $(ls); do pass %% $v; done
  echo a b | xargs -n1 sh -c 'touch out%%$0'
  printf '' | xargs pass %%
  echo a | xargs -i pass %% {}
  command -v pass > /dev/null && pass %%
  $(command -v pass) %%
  "$(which pass)" %%
  $(type -p pass) %%
  [[ -f a.txt && $(pass %%) == '' ]] > out%%
  (( 1 )) > out%%
  case a in (a|b) pass %%;; esac > out%%
  if pass %%; then :; fi > out%% 2>&1
  time ( pass %% ) 2> out%%
  { pass %% & pass %% & wait -n; wait; }
`;

/** Of these, a part is marked unresolved, or shown as it was typed. */
export const PARTLY_PREDICTED = rows`
  { v=a; ! pass %% && v=b; pass %% $v; }
  { v=a; pass %% || v=b; pass %% $v; }
  { v=a; if fail %%; then v=b; fi; pass %% $v; }
  { v=a; while [ $v != c ]; do pass %% $v; [ $v = b ] && v=c || v=b; done; }
  pass %% $(fail %% && echo a; echo b)
  pass %% $(head -n 1 list) $(tail -n 1 list)
  pass %% $(sort -r list)
  pass %% $(grep b list)
  pass %% $(echo a | tr a b) $(echo a | sed s/a/b/)
  pass %% $(cat -n list)
  : > "out%%$(pass %%)"
  find . -name c.txt -exec pass %% {} \;
  find sub -type f -exec pass %% {} + -exec pass %% \;
  find sub -name c.txt -execdir touch out%% \;
  find sub -name c.txt -exec cp {} {}.%% \;
  split -l 1 list out%%
  ( IFS=$(fail %%; echo x); v=axb; pass %% $v )
  { read -n 1 v <<< ab; pass %% $v; }
  printf 'a\nb\n' | { fail %% && read v; read w; pass %% $w; }
  printf 'a\nb\n' | { head -c 2 > /dev/null; read w; pass %% $w; }
  { a=(b); mapfile -t -O 1 a < list; pass %% "§{a[@]}"; }
  mapfile -t -c 1 -C 'pass %%' a < list
  pass %% $(printf '%x %c %05.1f %*s %d' 255 ab 1 3 a 010)
  for v in $(seq -w 9 10); do touch out%%-$v; done
  ( o=z; OPTARG=z; set -- -a b; while getopts a: o; do pass %% $o $OPTARG; done )
  ( set -- -o out%% -v; while [ $# -gt 0 ]; do case $1 in -o) v=$2; shift 2;; *) shift;; esac; done; touch $v )
  ( set -- a b; if pass %%; then shift; fi; pass %% $1 )
  ( set -- a b; fail %% && shift; pass %% $1 )
  ( GLOBIGNORE=a.txt; pass %% * )
  ( pass %% && shopt -s dotglob; pass %% * )
  sh -c 'alias e="env " go="pass %%"¶e go a'
  ( exec 3>&1 > s.sh; echo 'pass %%'; exec >&3; bash s.sh )
  ( exec 3>> s.sh; sh -c 'echo pass %% >&3'; sh s.sh )
  ( exec 3> >(sh); echo 'pass %%' >&3; exec 3>&-; wait $! )
  ( coproc sh; echo 'pass %%; exit' >&"§{COPROC[1]}"; wait )
  ( v=$(mktemp -u pipeXXXX); mkfifo $v; sh < $v & echo 'pass %%' > $v; wait; rm $v )
  { v=$(mktemp outXXXX); echo a > $v; }
  ( cd none; v=$PWD; touch "$v/out%%" )
  ( mkdir sub && cd sub; touch out%% )
  ( fail %% && mkdir new; cd new; touch out%% )
  ( popd; touch out%% )
  { v=a; fail %% && v=b; touch out%%$v; }
  { v=a; for i in 1 2; do break; v=b; done; touch out%%$v; }
  { v=a; for i in 1; do for j in 1; do break 2; done; v=b; done; pass %% $v; }
  { for v in a b; do pass %% && break; done; touch out%%$v; }
  { v=a; while :; do v=b; break; v=c; done; pass %% $v; }
  { v=a; for i in $(fail %%); do v=b; done; pass %% $v; }
  { v=a; w=b; x=c; for i in $(seq -w 3); do touch out%%$v; v=$w; w=$x; done; }
  { v=a; w=b; x=c; while [ ! -e outc ]; do touch out$v; v=$w; w=$x; done; }
  ( f() { v=a; pass %% && return; v=b; }; f; touch out%%$v )
  ( f() { echo a; return; echo b; }; pass %% $(f) )
  ( v=a; trap 'touch out%%$v' EXIT; pass %% && exit; v=b )
  ( v=a; trap 'touch out%%$v' ERR; bash -c 'v=a; trap "pass %% \$v" ERR; false; v=b' )
  ( f() { trap 'touch out%%' RETURN; }; f; trap - RETURN; cd sub )
  ( echo 'v=a; return; v=b' > s.sh; . ./s.sh; pass %% $v )
  pass %% $(false && echo a) $([[ -e none ]] && echo b || echo c)
  pass %% $(if true; then echo a; else echo b; fi) $(echo c; exit; echo d)
  pass %% $(echo c; exit; echo d)
  { v=a; case x in x) v=b;& y) touch out%%$v;; esac; }
  { v=a; case x in x) v=b;;& y) :;; *) pass %% $v;; esac; }
  select v in a b; do pass %% $v $REPLY; break; done <<< 2
  { v=aB; pass %% §{v~~} §{v^^[a]} §{v@A} §{v@E}; }
  { v=ab; pass %% §{v/a/&&} "§{v/b/"&"}"; }
  ( declare -A m=([a]=1 [b]=2 [c]=3); pass %% "§{!m[@]}" )
  ( declare -A m=(k b); pass %% §{m[k]} )
  ( declare -a 'a=(b c)'; pass %% "§{a[@]}" )
  ( ab=1; ac=2; pass %% §{!a*} )
  ( a=(b c); v='a[@]'; pass %% "§{!v}" )
  ( f() { local -; set -f; }; f; pass %% *.txt )
  ( export v=a; export -n v; sh -c 'pass %% $v' )
  ( export v=a; env -u v sh -c 'pass %% $v' )
  ( export v=a; if pass %%; then :; else v=b; fi; sh -c 'touch out%%$v' )
  ( v=a; export $(echo v=b | sort); pass %% $v )
  ( v=a; eval "$(echo v=b | sort)"; pass %% $v )
  ( v=a; echo v=b | sort > s.sh; . ./s.sh; pass %% $v )
  ( v=a; [[ b =~ (b) ]]; pass %% §{BASH_REMATCH[1]} )
  { n=1; ((n > 1 && n++)); pass %% $n; }
  { n=1+2; pass %% $((n*2)) $(($n*2)); }
  for ((i=0; ; i++)); do touch out%%$i; ((i < 2)) || break; done
  { i=0; while ((i < 3)); do touch out%%$i; i=$((i+1)); done; }
  { echo : > s.sh; find . -name s.sh -exec sed -i 's/:/pass %%/' {} +; sh s.sh; }
  { echo : > s.sh; sed 's/:/pass %%/' s.sh > t.sh; sh t.sh; }
  { if pass %%; then echo 'pass %%' > s.sh; else echo : > s.sh; fi; sh s.sh; }
  { echo 'pass %%' > s.sh; fail %% && rm s.sh; sh s.sh; }
  { echo 'pass %%' > s.sh; BASH_ENV=s.sh bash -c :; }
  { pass %% $(cat -E list) $(cat -b list); }
  pass %% $(ls -r sub a.txt) $(ls -r)
  ( command_not_found_handle() { pass %%; }; none )
  ( cd sub; cd ../none; cd -; touch out%% )
  ( mkdir -p sub/in; ln -s sub/in link; touch link/../out%% )
  { echo 'pass %%' > s.sh; cp -n a.txt s.sh; sh s.sh; }
  { echo 'pass %%' > s.sh; ( set -C; echo : > s.sh ); sh s.sh; }
  ( v=a; read v < none; pass %% "$v" )
  ( v=a; { v=b; } < none; pass %% $v )
  ( pass %% []a].txt [^a].txt [a.txt a[.]txt [a"-"c].txt )
  ( set +B; pass %% {a,b} )
  ( f() { pass %% $FUNCNAME; }; f )
  ( f() { pass %%; }; bash -c "$(declare -f f); f" )
  { sh <<E¶read v¶a¶pass %% \$v¶E¶}
`;
