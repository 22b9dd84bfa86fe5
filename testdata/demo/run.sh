# Applies the example patch to a scratch repository and shows what is staged.
set -eu
demo=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$demo/project" "$demo/change.patch" "$scratch"
cd "$scratch/project"
git init -q
git add -A
git -c user.name=Demo -c user.email=demo@example.com -c commit.gpgSign=false commit -q --no-verify -m Start

for command in 'cat ../change.patch' 'git codex-patch apply ../change.patch' 'git status --short'; do
	printf '\n$ %s\n' "$command"
	$command
done
