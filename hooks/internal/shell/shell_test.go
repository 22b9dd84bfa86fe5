package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestReaders(t *testing.T) {
	for _, script := range []string{
		"", "# nothing", "ls -la", "/bin/cat a b", `cat "$f" | head -n 3`, "rg -n 'a > b' src 2>/dev/null", "x=1; echo $x >&2",
		"sed -n '1,20p' f", "sed -n -e '/^func new/,/^}/p' -- f", "sed 's/we/new/g' f", "nl -ba f | sed -n 3p", "grep x f 2>&1 | sort -u | uniq -c",
		"git diff", "git --no-pager -C sub log -3", "git stash list", "cd sub && git status --short", "find . -name '*.go' | xargs -n 1 wc -l",
		"awk 'NR>3 {print $1}' f", `for f in *.go; do wc -l "$f"; done`, "echo $(git rev-parse HEAD)", "cat <<EOF\n>f\nEOF", "command -v go",
	} {
		gittest.Equal(t, script, IsReader(script), true)
	}
	for _, script := range []string{
		"make", "./cat f", "$EDITOR f", "cat 'unclosed", "cat a >b", "cat a >&b", "ls &>>log", "{ ls; } >log", "echo >$out", "ls; rm f", "ls | tee f",
		"echo $(rm f)", "echo `rm f`", "diff <(rm f) g", "cat <<EOF\n$(rm f)\nEOF", "x=$(make)", "sed -i s/a/b/ f", "sed -Ei.bak s/a/b/ f",
		"sed --in-place=x p f", "sed -n 'w out' f", "sed 's/a/b/w out' f", "sed -f script f", "sed $flags f", "sort -o f f", "uniq a b",
		"find . -delete", `find . -exec rm {} \;`, "ls | xargs rm", "ls | xargs sed -n p", "rg --pre ./x y", `awk '{print >"f"}' g`,
		"git checkout f", "git stash", "git diff --output=f", "git -c a=b restore f", "command rm f", "f() { rm g; }; f",
	} {
		gittest.Equal(t, script, IsReader(script), false)
	}
}

func TestHeredocs(t *testing.T) {
	const body = "+$(x `y \\\n EOF\n"
	for script, dir := range map[string]string{
		"apply_patch <<'EOF'\n" + body + "EOF":                  "",
		"\napplypatch<<EOF\n" + body + "EOF\n\n":                "",
		"apply_patch <<-\"END\"\n" + body + "\tEND\n":           "",
		"apply_patch <<'EOF'\n" + body:                          "",
		"cd sub && apply_patch <<'EOF'\n" + body + "EOF":        "sub",
		"cd 'a b' &&\n  apply_patch <<'EOF'\n" + body + "EOF\n": "a b",
	} {
		heredoc, ok := ReadHeredoc(script)
		gittest.Equal(t, script, fmt.Sprint(ok, heredoc.Dir, heredoc.Patch), fmt.Sprint(true, dir, body))

		const other = "EOF\nEOF_PATCH\n"
		again, ok := ReadHeredoc(heredoc.With(other))
		gittest.Equal(t, "with another patch: "+script, fmt.Sprint(ok, again.Dir, again.Patch), fmt.Sprint(true, dir, other))
	}
	for _, script := range []string{
		"ls; apply_patch <<EOF\nx\nEOF", "apply_patch <<EOF\nx\nEOF\nls", "apply_patch <<EOF && ls\nx\nEOF", "apply_patch <<EOF >log\nx\nEOF",
		"cd a; apply_patch <<EOF\nx\nEOF", "cd $d && apply_patch <<EOF\nx\nEOF", "cd a || apply_patch <<EOF\nx\nEOF", "# c\napply_patch <<EOF\nx\nEOF",
		"cat <<EOF | apply_patch\nx\nEOF", "apply_patch x <<EOF\nx\nEOF", "A=1 apply_patch <<EOF\nx\nEOF", "apply_patch <<<x", "patch <<EOF\nx\nEOF",
	} {
		_, ok := ReadHeredoc(script)
		gittest.Equal(t, script, ok, false)
	}
}

// Each script runs in a folder with a.go, b.go, package.json and sub/c. A write is listed bare, a removal with "-", a move with ">" and a copy with "+".
var plainWork = map[string]string{
	"echo >a 2>>b &>c <d":                          "a b c",
	"make test; pytest tests/ a.go; go vet ./.":    "",
	`echo >"$unknown"; echo >$(which x); ls >~x`:   "~x",
	"cd sub && echo >a; (cd ..; echo >b); echo >c": "sub/a b sub/c",
	"cd $unknown; echo >a":                         "",
	"cd sub | true; echo >a":                       "a",
	`f=sub/c; export g="$f.new"; tee -a "$f" $g`:   "sub/c sub/c.new",
	`for f in *.go; do sed -i s/a/b/ "$f"; done`:   "a.go b.go",
	`f=a; read f; touch $f`:                        "",
	"if true; then touch {x,y}; else rm a.go; fi":  "x y -a.go",

	"sed -n p a.go":                               "",
	"sed -i '' -e s/a/b/ -e p a.go":               "a.go",
	"sed -i.bak s/a/b/ a.go":                      "a.go a.go+a.go.bak",
	"perl -0pi -e s/a/b/ a.go b.go":               "a.go b.go",
	"perl -Mstrict -ne print a.go":                "",
	"touch -r a.go x; dd if=a.go of=y":            "x y",
	"rm -rf -- sub -x":                            "-sub --x",
	"mv a.go x; mv b.go sub; mv -t sub y":         "a.go>x b.go>sub/b.go y>sub/y",
	"mkdir new && mv a.go new":                    "a.go>new/a.go",
	"cp -r sub x; cp *.go y/; cp sub/. sub -r":    "sub+x a.go+y/a.go b.go+y/b.go sub+sub",
	"git -C sub mv c d; git rm --cached a.go":     "sub/c>sub/d",
	"git restore --staged a.go; git restore b.go": "b.go",

	"gofmt -l a.go; black --check .; ruff check a.go":            "",
	"timeout 5 env A=1 gofmt -w a.go":                            "a.go formats",
	"npx -y prettier --config b.go --write a.go":                 "a.go formats",
	"uv run python -m black a.go":                                "a.go formats",
	"cargo +nightly fmt":                                         "formats",
	"git ls-files | xargs gofmt -w":                              "formats",
	"find . -name a.go -exec sed -i p {} +":                      "{} +",
	"pnpm eslint --fix -c b.go a.go":                             "a.go formats",
	"npm test; go test ./...":                                    "",
	"cd sub && go get example.com/x":                             "sub/go.sum sub/go.work.sum go.sum go.work.sum sub/go.mod",
	"cargo build":                                                "Cargo.lock",
	"bash -lc 'cd sub; echo >x'; echo >y":                        "sub/x y",
	"sh script.sh a.go":                                          "",
	`python3 -c "print(open('a.go').read())"`:                    "",
	"python3 - b.go <<'PY'\np = 'a.go'\nopen(p, m).write(x)\nPY": "a.go b.go",
	"python3 tool.py <<'PY'\nwrite = 'a.go'\nPY":                 "",
	"git apply <<'EOF'\n--- a/x\n+++ b/x\nEOF":                   "a/x x b/x x",
	"cat <<'EOF' | apply_patch\n*** Begin Patch\n*** Update File: a.go\n*** Move to: x\n*** End Patch\nEOF": "a.go a.go>x patches",
}

func TestWhatACommandPlainlyWrites(t *testing.T) {
	r := gittest.Folder(t)
	r.Write(gittest.Files{"a.go": "", "b.go": "", "package.json": "", "sub/c": "", ".git/HEAD": ""})
	for script, want := range plainWork {
		read := Read(script, r.Dir)
		got := read.Writes
		for _, path := range read.Removes {
			got = append(got, "-"+path)
		}
		for _, move := range read.Moves {
			got = append(got, move.From+">"+move.To)
		}
		for _, copied := range read.Copies {
			got = append(got, copied.From+"+"+copied.To)
		}
		if read.Formats {
			got = append(got, "formats")
		}
		if read.Patches {
			got = append(got, "patches")
		}
		if described := strings.ReplaceAll(strings.Join(got, " "), r.Dir+string(os.PathSeparator), ""); described != want {
			t.Errorf("%s\ngives %q, want %q", script, described, want)
		}
	}
}

func TestAPackageManagerWritesTheNearestManifest(t *testing.T) {
	r := gittest.Folder(t)
	r.Write(gittest.Files{"package.json": "", "sub/c": "", ".git/HEAD": ""})
	writes := Read("npm --prefix sub install x", r.Dir).Writes
	gittest.Equal(t, "the manifest", writes[len(writes)-1], filepath.Join(r.Dir, "package.json"))
}

func TestNestedLoopsComeToAnEnd(t *testing.T) {
	script := strings.Repeat("for i in {1..100}; do ", 6) + "touch $i" + strings.Repeat("; done", 6)
	gittest.Equal(t, "whether the writes are bounded", len(Read(script, t.TempDir()).Writes) <= mostSteps, true)
}

func FuzzScript(f *testing.F) {
	for script := range plainWork {
		f.Add(script)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, script string) {
		if strings.Contains(script, "/") && strings.ContainsAny(script, "*?[") {
			t.Skip("it could list the whole disk")
		}
		_, _ = ReadHeredoc(script)
		read := Read(script, dir)
		if IsReader(script) && len(read.Removes)+len(read.Moves)+len(read.Copies) > 0 {
			t.Errorf("a reader changes files: %+v", read.Command)
		}
	})
}
