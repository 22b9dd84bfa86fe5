package gitfs_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// stagingRule is one situation, and what the index and a commit must make of it.
//
// Each starts from a commit of stagingBase. An entry is written as "path=lines",
// with a * after the path if it is executable, and a gone one as "-path".
type stagingRule struct {
	name   string
	before string // a script, in which "edit FILE OLD NEW" changes a line
	hunks  string
	opts   gitfs.StageOptions

	staged   string // how the index differs from the commit afterwards
	unstaged string // the reasons, as "path:reason"
	// committed is what a commit of the patch changes. If it is refused, it is the word "refused".
	committed string
}

const refused = "refused"

var stagingBase = files{"f": "a\nb\nc\nd\ne\n", "g": "g\n", "dir/h": "h\n", ".gitignore": "*.log\n"}

var (
	editF          = gittest.Replace("f", "a", "A")
	wholeFiles     = gitfs.StageOptions{WholeFiles: true}
	includeIgnored = gitfs.StageOptions{IncludeIgnored: true}
)

func rename(from, to string) string { return gittest.Update(from, to, "") }

var stagingRules = []stagingRule{
	{name: "a clean file is staged whole", hunks: editF, staged: "f=Abcde", committed: "f=Abcde"},
	{name: "a new file is staged", hunks: gittest.Add("n", "n\n"), staged: "n=n", committed: "n=n"},
	{name: "a deletion is staged", hunks: gittest.Delete("g"), staged: "-g", committed: "-g"},
	{name: "a move is staged at both ends", hunks: rename("g", "m"), staged: "-g m=g", committed: "-g m=g"},
	{
		name:  "a swap is staged at both ends",
		hunks: rename("g", "t") + rename("dir/h", "g") + rename("t", "dir/h"), staged: "dir/h=g g=h", committed: "dir/h=g g=h",
	},

	{name: "an unstaged edit stays out", before: "edit f e E", hunks: editF, staged: "f=Abcde", committed: "f=Abcde"},
	{
		name:   "a staged edit stays staged, and out of the commit",
		before: "edit f e E; git add f", hunks: editF, staged: "f=AbcdE", committed: "f=Abcde",
	},
	{
		name:   "another staged file stays staged, and out of the commit",
		before: "edit g g G; git add g", hunks: editF, staged: "f=Abcde g=G", committed: "f=Abcde",
	},
	{
		name:   "an unstaged edit moves with its file, and stays out",
		before: "edit f e E", hunks: rename("f", "m"), staged: "-f m=abcde", committed: "-f m=abcde",
	},
	{name: "an edit on the next line overlaps", before: "edit f b B", hunks: editF, unstaged: "f:overlap", committed: refused},
	{
		name:   "a staged edit on the next line overlaps only in the commit",
		before: "edit f b B; git add f", hunks: editF, staged: "f=ABcde", committed: refused,
	},
	{name: "deleting an edited file overlaps", before: "edit f e E", hunks: gittest.Delete("f"), unstaged: "f:overlap", committed: refused},
	{
		name:   "a move that overlaps is left out at both ends",
		before: "edit f b B", hunks: gittest.Update("f", "m", "-a\n+A\n"), unstaged: "f:overlap m:overlap", committed: refused,
	},
	{name: "whole files take the edits too", before: "edit f b B", hunks: editF, opts: wholeFiles, staged: "f=ABcde", committed: "f=ABcde"},
	{
		name:   "whole files take the edits of a moved file too",
		before: "edit f e E", hunks: rename("f", "m"), opts: wholeFiles, staged: "-f m=abcdE", committed: "-f m=abcdE",
	},

	{name: "an own chmod stays out", before: "chmod +x f", hunks: editF, staged: "f=Abcde", committed: "f=Abcde"},
	{name: "a staged chmod stays staged", before: "chmod +x f; git add f", hunks: editF, staged: "f*=Abcde", committed: "f=Abcde"},
	{name: "whole files take a chmod too", before: "chmod +x f", hunks: editF, opts: wholeFiles, staged: "f*=Abcde", committed: "f*=Abcde"},
	{
		name:   "a mode that git does not trust stays out, even of whole files",
		before: "git config core.fileMode false; chmod +x f", hunks: editF, opts: wholeFiles, staged: "f=Abcde", committed: "f=Abcde",
	},

	{name: "an untracked file stays out", before: "echo u >u", hunks: gittest.Replace("u", "u", "U"), unstaged: "u:untracked", committed: refused},
	{name: "an untracked file stays out when it moves", before: "echo u >u", hunks: rename("u", "m"), unstaged: "m:untracked u:untracked", committed: refused},
	{name: "an intent to add is not tracked yet", before: "echo u >u; git add -N u", hunks: gittest.Replace("u", "u", "U"), unstaged: "u:untracked", committed: refused},
	{name: "a file that is only staged cannot be committed", before: "echo u >u; git add u", hunks: gittest.Replace("u", "u", "U"), staged: "u=U", committed: refused},
	{name: "whole files take an untracked one", before: "echo u >u", hunks: gittest.Replace("u", "u", "U"), opts: wholeFiles, staged: "u=U", committed: "u=U"},
	{
		name:   "an untracked file that takes a moved name stays out alone",
		before: "echo u >u", hunks: rename("g", "m") + rename("u", "g"), staged: "-g m=g", unstaged: "g:untracked u:untracked", committed: refused,
	},

	{name: "an ignored file stays out, and the rest goes in", hunks: editF + gittest.Add("n.log", "n\n"), staged: "f=Abcde", unstaged: "n.log:ignored", committed: "f=Abcde"},
	{name: "whole files do not take an ignored one", hunks: gittest.Add("n.log", "n\n"), opts: wholeFiles, unstaged: "n.log:ignored"},
	{name: "an ignored file can be asked for", hunks: gittest.Add("n.log", "n\n"), opts: includeIgnored, staged: "n.log=n", committed: "n.log=n"},
	{name: "a move to an ignored path is a removal", hunks: rename("g", "g.log"), staged: "-g", unstaged: "g.log:ignored", committed: "-g"},
	{name: "unless it would take an edit along", before: "edit g g G", hunks: rename("g", "g.log"), unstaged: "g:overlap g.log:ignored", committed: refused},
	{name: "an ignored file stays out under a new name", before: "echo s >s.log", hunks: rename("s.log", "m"), unstaged: "m:ignored s.log:ignored"},
	{
		name:   "a file tracked in spite of the rules stays tracked",
		before: "echo k >k.log; git add -f k.log; git commit -qm forced", hunks: rename("k.log", "m.log"), staged: "-k.log m.log=k", committed: "-k.log m.log=k",
	},
	{
		name:  "the patch's own ignore rules count",
		hunks: gittest.Replace(".gitignore", "*.log", "n") + gittest.Add("n", "n\n"), staged: ".gitignore=n", unstaged: "n:ignored", committed: ".gitignore=n",
	},

	{name: "skip-worktree is left alone", before: "git update-index --skip-worktree f", hunks: editF, opts: wholeFiles, unstaged: "f:skip-worktree", committed: refused},
	{name: "assume-unchanged is staged", before: "git update-index --assume-unchanged f", hunks: editF, staged: "f=Abcde", committed: "f=Abcde"},
	{name: "another repository is left alone", before: "git init -q inner", hunks: gittest.Add("inner/n", "n\n"), unstaged: "inner/n:submodule", committed: refused},
	{
		name:   "a conflict is left alone",
		before: `printf '0 %s\tf\n100644 %s 2\tf\n' $(git rev-parse :f :f) | git update-index --index-info`,
		hunks:  editF, opts: wholeFiles, staged: "f?", unstaged: "f:unmerged", committed: refused,
	},
	{name: "a folder does not displace a file that the user deleted", before: "rm g", hunks: gittest.Add("g/n", "n\n"), unstaged: "g/n:overlap", committed: refused},
	{name: "nor a file such a folder", before: "rm -r dir", hunks: gittest.Add("dir", "n\n"), unstaged: "dir:overlap", committed: refused},
	{name: "a file may become a folder", hunks: rename("g", "g/n"), staged: "-g g/n=g", committed: "-g g/n=g"},

	{
		name:   "a move into a filter is converted",
		before: "git config filter.up.clean 'tr a-z A-Z'; echo 'm filter=up' >.git/info/attributes", hunks: rename("g", "m"), staged: "-g m=G", committed: "-g m=G",
	},
}

func TestStagingRules(t *testing.T) {
	for _, rule := range stagingRules {
		t.Run(rule.name, func(t *testing.T) {
			t.Parallel()
			r := rule.setUp(t)
			for _, check := range []bool{true, false} {
				result, err := applyHunks(t, open(r), gitfs.ApplyOptions{StageOptions: rule.opts, Check: check}, rule.hunks)
				gittest.Must(t, err)
				gittest.Equal(t, fmt.Sprint("what is left out, with Check ", check), describeReasons(result.Unstaged), rule.unstaged)
			}
			gittest.Equal(t, "what is staged", describeDiff(r, "--cached", "HEAD"), rule.staged)
		})
	}
}

func TestCommitRules(t *testing.T) {
	for _, rule := range stagingRules {
		t.Run(rule.name, func(t *testing.T) {
			t.Parallel()
			r := rule.setUp(t)
			r.Git("tag", "start")
			start := r.Tree()
			_, err := applyHunks(t, open(r), gitfs.ApplyOptions{StageOptions: rule.opts, Commit: &gitfs.CommitOptions{}}, rule.hunks)
			if rule.committed == refused {
				gittest.Equal(t, "the code", firstCode(err), gitfs.CodeUncommittable)
				gittest.Same(t, "the worktree", r.Tree(), start)
				gittest.Equal(t, "what is committed", describeDiff(r, "start", "HEAD"), "")
				return
			}
			gittest.Equal(t, "the code", firstCode(err), patch.Code(""))
			gittest.Equal(t, "what is committed", describeDiff(r, "start", "HEAD"), rule.committed)
			gittest.Equal(t, "what is staged", describeDiff(r, "--cached", "start"), rule.staged)
		})
	}
}

func (rule stagingRule) setUp(t *testing.T) *gittest.Repo {
	const defineEdit = `edit() { sed "s/^$2\$/$3/" "$1" >../edited; cat ../edited >"$1"; }` + "\n"
	r := gittest.New(t, stagingBase)
	r.Shell(defineEdit + rule.before)
	return r
}

func describeReasons(reasons map[string]gitfs.Reason) string {
	var items []string
	for _, path := range slices.Sorted(maps.Keys(reasons)) {
		items = append(items, path+":"+string(reasons[path]))
	}
	return strings.Join(items, " ")
}

// describeDiff lists the new side of git diff in the notation of [stagingRule]. A conflict is "path?".
func describeDiff(r *gittest.Repo, args ...string) string {
	var items []string
	listing := r.Git(append([]string{"diff", "--raw", "--no-renames", "--no-abbrev"}, args...)...)
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		mode, id, status, path := fields[1], fields[3], fields[4], fields[5]
		switch status {
		case "D":
			items = append(items, "-"+path)
		case "U":
			items = append(items, path+"?")
		default:
			if mode == "100755" {
				path += "*"
			}
			items = append(items, path+"="+strings.ReplaceAll(r.Git("cat-file", "blob", id), "\n", ""))
		}
	}
	return strings.Join(items, " ")
}
