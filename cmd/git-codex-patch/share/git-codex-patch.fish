function __git_codex_patch_option --argument-names commands
    complete -c git-codex-patch -n "__fish_seen_subcommand_from $commands" $argv[2..]
end

complete -c git-codex-patch -n __fish_use_subcommand -f -a 'apply diff commit undo log hook'
__git_codex_patch_option hook -f -a 'install uninstall pre-commit codex'

__git_codex_patch_option apply -l stage -d 'Stage the changes'
__git_codex_patch_option apply -l no-stage -d 'Change the worktree only'
__git_codex_patch_option apply -l check -d 'Write nothing'
__git_codex_patch_option apply -l atomic -d 'Apply all or nothing'
__git_codex_patch_option apply -l no-atomic -d 'Keep the hunks before a failure'
__git_codex_patch_option apply -l commit -d 'Also commit'

__git_codex_patch_option 'apply diff' -l eol -x -a 'preserve lf' -d 'Line endings of updated files'
__git_codex_patch_option 'apply diff' -l strip-prefix -r -d 'Read paths under a folder as relative to the top'
__git_codex_patch_option 'apply diff' -l strict -d 'Accept the bare grammar only'
__git_codex_patch_option 'apply diff' -l compat -d "Use Codex's own placement and bytes"
__git_codex_patch_option 'apply diff commit undo' -s f -l force -d 'Go on in spite of a refusal'

__git_codex_patch_option 'apply commit' -s m -l message -x -d 'Commit message'
__git_codex_patch_option 'apply commit' -s F -l file -r -d 'File with the commit message'
__git_codex_patch_option 'apply commit' -l author -x -d 'Author of the commit'
__git_codex_patch_option 'apply commit' -l trailer -x -d 'Add a trailer'
__git_codex_patch_option 'apply commit' -s s -l signoff -d 'Add a Signed-off-by trailer'
__git_codex_patch_option 'apply commit' -s S -l gpg-sign -d 'Sign the commit'
__git_codex_patch_option 'apply commit' -l no-gpg-sign -d 'Do not sign'
__git_codex_patch_option 'apply commit' -l verify -d 'Run the pre-commit and commit-msg hooks'
__git_codex_patch_option 'apply commit' -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
__git_codex_patch_option 'apply commit' -l split-moves -d 'Commit the bare moves first'
__git_codex_patch_option 'apply commit' -l whole-files -d 'Take the touched files as they are'
__git_codex_patch_option 'apply commit' -l include-ignored -d 'Take ignored paths too'
__git_codex_patch_option commit -l dry-run -d 'Print the diff'

__git_codex_patch_option diff -l stat -d 'Show a summary'
__git_codex_patch_option diff -s U -l unified -x -d 'Lines of context'
__git_codex_patch_option 'apply diff commit undo log hook' -l json -d 'Print one JSON object'
__git_codex_patch_option 'apply diff commit undo hook' -s q -l quiet -d 'Print only what went wrong'

functions --erase __git_codex_patch_option
