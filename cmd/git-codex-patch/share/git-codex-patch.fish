function __git_codex_patch_option --argument-names commands
    complete -c git-codex-patch -n "__fish_seen_subcommand_from $commands" $argv[2..]
end

function __git_codex_patch_ids
    contains -- -- (commandline -opc); and return
    git -c color.ui=never codex-patch log -n 20 2>/dev/null | string replace -rf '^(\d+)  ' '$1\t'
end

complete -c git-codex-patch -n __fish_use_subcommand -f -a 'apply diff status show stage commit undo forget log hook'
__git_codex_patch_option hook -f -a 'install uninstall pre-commit codex'
__git_codex_patch_option hook -l global -d 'The Codex hook for all your projects'

__git_codex_patch_option apply -l stage -d 'Stage the changes'
__git_codex_patch_option apply -l no-stage -d 'Change the worktree only'
__git_codex_patch_option apply -l check -d 'Write nothing'
__git_codex_patch_option apply -l atomic -d 'Apply all or nothing'
__git_codex_patch_option apply -l no-atomic -d 'Keep the hunks before a failure'
__git_codex_patch_option apply -l commit -d 'Also commit'
__git_codex_patch_option apply -l label -x -d 'Record it under a label'

__git_codex_patch_option 'apply diff' -l eol -x -a 'preserve lf' -d 'Line endings of updated files'
__git_codex_patch_option 'apply diff' -l strip-prefix -r -d 'Read paths under a folder as relative to the top'
__git_codex_patch_option 'apply diff' -l strict -d 'Accept the bare grammar only'
__git_codex_patch_option 'apply diff' -l compat -d "Use Codex's own placement and bytes"
__git_codex_patch_option 'apply diff stage commit undo' -s f -l force -d 'Go on in spite of a refusal'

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
__git_codex_patch_option 'apply show stage commit' -l whole-files -d 'Take the touched files as they are'
__git_codex_patch_option 'apply show stage commit' -l include-ignored -d 'Take ignored paths too'
__git_codex_patch_option commit -l amend -d 'Replace the last commit'
__git_codex_patch_option commit -s e -l edit -d 'Open the message in the editor'
__git_codex_patch_option commit -l no-edit -d 'Do not open the editor'
__git_codex_patch_option commit -l assisted-by -d 'Add a trailer for each recorded model'

__git_codex_patch_option 'show stage commit undo forget' -k -a '(__git_codex_patch_ids)'
__git_codex_patch_option 'show stage commit undo forget' -l turn -x -a last -d 'Select a turn'
__git_codex_patch_option 'show stage commit undo forget' -l label -x -d 'Select labels by their start'
__git_codex_patch_option 'show stage commit' -l as-applied -d 'Take a rewritten edit as the patch wrote it'
__git_codex_patch_option 'show stage commit' -l with-edits -d 'Take all that has happened to the files since'
__git_codex_patch_option 'show stage commit undo' -l unsure -d 'Take the changes that may be your own too'
__git_codex_patch_option 'show stage commit undo' -l no-unsure -d 'Leave the changes that may be your own'
__git_codex_patch_option 'stage commit undo' -s p -l patch -d 'Ask about each edit'
__git_codex_patch_option 'commit undo' -l dry-run -d 'Show what would happen'

__git_codex_patch_option log -s n -l max-count -x -d 'List the newest only'
__git_codex_patch_option log -s p -l patch -d 'Show each as a diff'

__git_codex_patch_option 'diff show' -l stat -d 'Show a summary'
__git_codex_patch_option 'diff show' -s U -l unified -x -d 'Lines of context'
__git_codex_patch_option 'apply diff status show stage commit undo forget log hook' -l json -d 'Print one JSON object'
__git_codex_patch_option 'apply diff show stage commit undo forget hook' -s q -l quiet -d 'Print only what went wrong'

functions --erase __git_codex_patch_option
