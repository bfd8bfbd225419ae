import { PREDICTED, rows } from "./bash-lines.ts";

/** Lines in zsh's own syntax, or that zsh reads otherwise than bash. They are written as bash's lines are. */
export const ZSH_PREDICTED = rows`
  pass %% **/*.txt **/c.txt ***/c.* sub/**/*.txt **/ **
  rm -f **/c.txt
  { mkdir -p sub/x/y .h; touch sub/x/y/c.txt .h/c.txt; pass %% **/c.txt **/y/*; }
  pass %% *(.) *(/) *(^/) **/*(.) *(D.) none*(N) a.txt(N) none(N) sub/*(N.) *.txt(:r) **/*.txt(.:t)
  pass %% (a|b).txt s(u|x)b/* *.(txt|md) [ab].(txt)(N)
  { d=sub; pass %% $d/*(.) "$d"/*.txt(N); }
  { v="a  b"; pass %% $v x$v"y" §{v}z §{=v} $=v "§{=v}"; }
  { v='*.txt'; pass %% $v §{~v} $~v $(echo '*.txt a'); }
  { v=; pass %% $v "$v" x$v §{v:-a b} §{v:-*.txt}; }
  { a=(x "y z" ""); pass %% $a "$a" "$a[@]" "§{a[@]}" "§{(@)a}" §{a[*]} p$a; }
  { a=(x y z); pass %% $a[1] §{a[2]} $a[-1] $a[2,3] "$a[1,2]" $#a §{#a} §{#a[1]} §{a:1}; }
  { a=(xy); s=xyz; pass %% $a[1] $s[1] $s[2,-1] $#s; }
  { a=(x y); a[1]=q; a+=(r); i=2; pass %% $a $a[i] $a[$i]; }
  { a=(*.txt); rm $a; }
  { a=(**/*.txt(N)); pass %% $a:t §{a:r} §{a%.txt} §{a:#a*} §{(M)a:#a*} §{a/txt/md}; }
  { typeset -A h; h[k]=v; pass %% $h[k] §{h[k]}; }
  { f=sub/c.tar.gz; pass %% $f:h $f:t $f:r $f:e $f:t:r §{f:r:r} "$f:h/x" $f:u $f:a §{f:A:h} $f:s/c/d/ §{f:gs/./_/}; }
  { f=a; pass %% $f:h $f:e. $f:refs $f:/b $f:80 '$f:t' §{f}:t; }
  { v=a,b; pass %% §{(s:,:)v} §{(U)v} §{§{v%b}#a} §{§{(s:,:)v}[2]} §{(j:-:)§{(s:,:)v}}; }
  pass %% §{(f)"$(cat list)"} "§{(@f)$(<list)}" §{$(echo a.b):r}
  { a=(b a b); pass %% §{(u)a} §{(o)a} §{(j:,:)a} "§{(j:,:)a}"; }
  { set -- "a b" c; pass %% $* $@ "$*" "$@" $1 $# $argv[2] §{@:2}; }
  { c=(pass %% a); $c; }
  { c="pass %% a"; §{=c}; }
  repeat 2 pass %%
  repeat 2 { pass %% a; pass %% b }
  repeat 2; do pass %%; done
  repeat 2 do pass %%; done
  { true && repeat 1 pass %% | cat; pass %%; }
  : $(repeat 1 pass %%)
  { v=$(cat list); pass %% $v; }
  { a=(x y); a+=z; pass %% $a; a=q; pass %% $a; }
  nocorrect pass %% a
  nocorrect v=1 pass %% a
  noglob pass %% none*
  =pass %%
  { pass %% }
  for f (a b) pass %% $f
  for f (*.txt(N)) { pass %% $f:r }
  foreach f (a b) pass %% $f; end
  if pass %% (a|b).txt; then pass %% (list|none); fi
  for f in a b; pass %% $f
  for f in **/*.txt(.); do pass %% $f; done
  for f (a b) for g (c d) pass %% $f$g
  { cat =(pass %%); }
  pass %% >! out%%
  pass %% >>! out%%
  pass %% > out%% > out%%
  echo x > *.txt
  { touch 1.n 22.n; pass %% <1-30>.n; }
  { echo a b | read v w; pass %% $w; }
  { echo a b | read -A a; pass %% $a[2]; }
  { true | cd sub; touch out%%; }
  { print -l a b | while read v; do pass %% $v; done; }
  ( setopt sh_word_split; v="a b"; pass %% $v )
  ( setopt globdots nullglob; pass %% * none* )
  ( setopt extendedglob; pass %% ^a.txt *.txt~b* )
  ( emulate sh; v="a b"; pass %% $v )
  ( set -f; pass %% *.txt )
  bash -c 'v="a b"; pass %% $v'
  zsh -fc 'a=(x y); pass %% $a **/c.txt'
  { echo '#!/usr/bin/env zsh¶rm **/c.txt' > z.sh; chmod +x z.sh; ./z.sh; }
  { cat > out%% <<'EOF'¶repeat 2 $f:t *(.) }¶EOF¶}
`;

/** Builtins and options that zsh lacks. */
const BASH_ONLY = /mapfile|readarray|shopt|(declare|local|pushd) -n|read -(r?a|p)|type -p|BASH_SOURCE|unset pass/;

/** zsh gives these a slightly different value, which isn't followed. */
const KNOWN_DIFFERENCES = [
  "{a..e..2}",
  '$"c"',
  "a=~/b",
  "'a:b:'",
  "\\cA",
  ":-'a'}",
  "?010:",
  "unset a;",
  "local a; a+=",
];

/** The lines of bash's test that zsh can run too. */
export const SHARED = PREDICTED.filter(
  (line) => !BASH_ONLY.test(line) && !KNOWN_DIFFERENCES.some((text) => line.includes(text)),
);

export const ZSH_PARTLY_PREDICTED = rows`
  pass %% *(om[1]) *.txt(m-1) *(L0)
  pass %% *(e:'pass %%':)
  { a=(x y); pass %% p§{^a} §{(q)a}; }
  { v='$(pass %%)'; pass %% §{(e)v}; }
  repeat 0 pass %%
  ( fail %% | cat; exit $pipestatus[1] )
  ( fail %% | pass %%; exit §{pipestatus[2]} )
  ( fail %% | cat; exit §{pipestatus[0]} )
  ( fail %% | cat; exit §{PIPESTATUS[0]} )
  ( true | exit 0; fail %% )
  ( setopt pipefail; unsetopt pipe_fail; fail %% | cat )
`;
