import { isHarmless } from "./harmless.ts";

/** Words that programs use for their sub-commands. None is a likely password, so `admin` and `secret` are missing. */
const WORDS = new Set(
  `abort account accounts activate alias analyse analyze approve archive assets attach audit authenticate backup bench
  benchmark bind blame bootstrap branch branches browse bucket buckets bump bundle cache call cancel cat changelog checkout
  checks clear client clone close cluster clusters code codegen collect collectstatic comment comments commit compare
  compile completion compose config configure connect console container containers context convert copy count cover
  coverage cron current daemon data database databases debug decode decrypt delete dependencies deployment deployments deps
  describe destroy detach detect disable disconnect doc doctor document download drop dry dump edit emit enable encode
  encrypt env environment eval events execute explain export extract fetch file files filter find fix flush force fork
  freeze full function functions gen generate graph group groups health help history hook hooks image images import index
  info ingress inspect instance instances integration invoke issue issues item items job jobs kill label labels launch link
  load lock login make makemigrations manage merge metrics migration migrations mod model models monitor mount move name
  namespace namespaces network new nodes open outdated output pack package packages parse patch pause ping pipeline plan
  plugin plugins pod pods port prepare print process profile project projects promote provision proxy prune purge query
  queue quick read rebase rebuild record redo refresh register reindex releases reload remote rename render repair replace
  repo report request reset resolve resource resources restore resume retry revert review revision revoke role roles
  rollback rollout rotate route routes runner runserver save scale scan schedule schema search select send serve server
  service services settings setup shell sign site size snapshot spec stack stash state stats studio submit subscribe summary
  switch system table tables tag tags tail tasks teardown template tidy tool tools top transfer tree trigger type types undo
  uninstall unlink unlock unset upgrade upload use user users validate verify version versions volume volumes wait whoami
  work worker workflow workspace workspaces write`.split(/\s+/),
);

/** Whether a word is a usual sub-command, or is made of several, as `db:migrate` and `list-users` are. */
export function isUsualSubcommand(word: string): boolean {
  return /^[a-z][a-z\d:_-]*$/.test(word) && word.split(/[:_-]/).every((part) => WORDS.has(part) || isHarmless(part));
}
