package gitfs

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/setup"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

const (
	attributesFile = ".gitattributes"
	ignoreFile     = ".gitignore"
)

// ruleFiles lists every file called name that could govern one of paths.
func ruleFiles(name string, paths []string) []string {
	files := []string{name}
	for _, dir := range slices.Sorted(maps.Keys(folders.Holding(paths))) {
		files = append(files, dir+"/"+name)
	}
	return files
}

// isRuleFile ignores case, since the disk may.
func isRuleFile(path, name string) bool {
	return strings.EqualFold(path[strings.LastIndexByte(path, '/')+1:], name)
}

// ruleChanges finds the transitions of the rule files called name, by the paths that [ruleFiles] gives them.
func (s *session) ruleChanges(name string, transitions []patch.Transition) map[string]*patch.Transition {
	changes := map[string]*patch.Transition{}
	for i, t := range transitions {
		if !isRuleFile(t.Path, name) {
			continue
		}
		usual := t.Path[:strings.LastIndexByte(t.Path, '/')+1] + name
		if usual == t.Path || s.Config.settings.Enabled("core.ignoreCase", false) {
			changes[usual] = &transitions[i]
		}
	}
	return changes
}

// conversions knows whether git would change a file's bytes on the way into the index.
type conversions struct {
	*session
	// mentions reports whether any attributes file has a word in it. If none
	// names an attribute it cannot be set, and git need not be asked.
	mentions   func(words ...string) bool
	attributes func() (map[string]map[string]string, error)
}

// newConversions answers for paths. index must cover their attributes files.
func (s *session) newConversions(paths []string, index git.Entries) *conversions {
	return s.conversionsIn(s.git, paths, index)
}

// conversionsIn goes by the attributes files of the worktree that git works in.
func (s *session) conversionsIn(client git.Client, paths []string, index git.Entries) *conversions {
	var inIndexOnly bool
	sources := sync.OnceValues(func() (text []byte, complete bool) {
		names, complete := s.outerAttributesFiles()
		for _, name := range ruleFiles(attributesFile, paths) {
			onDisk := filepath.Join(client.Dir, name)
			if info, err := os.Lstat(onDisk); err == nil && info.Mode().IsRegular() {
				names = append(names, onDisk)
			} else if index[name] != nil {
				inIndexOnly, complete = true, false
			}
		}
		for _, name := range names {
			content, ok := setup.ReadOptional(name)
			text, complete = append(text, content...), complete && ok
		}
		return text, complete
	})
	return &conversions{
		session: s,
		mentions: func(words ...string) bool {
			text, complete := sources()
			return !complete || slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
		},
		attributes: sync.OnceValues(func() (map[string]map[string]string, error) {
			client := client
			if sources(); !inIndexOnly {
				// Git would read the whole index only to look for attributes files.
				client = client.With("GIT_INDEX_FILE=" + filepath.Join(string(s.journal), "no-index"))
			}
			listing, err := client.Feed(s.ctx, git.Terminated(paths), "check-attr", "-z", "--stdin",
				"text", "crlf", "eol", "ident", "filter", "working-tree-encoding")
			attributes := map[string]map[string]string{}
			for fields := git.Fields(listing); len(fields) >= 3; fields = fields[3:] {
				if attributes[fields[0]] == nil {
					attributes[fields[0]] = map[string]string{}
				}
				if fields[2] != "unspecified" {
					attributes[fields[0]][fields[1]] = fields[2]
				}
			}
			return attributes, err
		}),
	}
}

// outerAttributesFiles lists the attributes files outside the worktree, and says whether that is surely all.
func (s *session) outerAttributesFiles() (names []string, complete bool) {
	global := setup.UserFile("attributes")
	if configured := s.Config.String("core.attributesFile"); strings.HasPrefix(configured, "~/") {
		global = filepath.Join(os.Getenv("HOME"), configured[2:])
	} else if configured != "" {
		global = configured
	}
	program := git.RealPath()
	names = []string{
		filepath.Join(s.location.CommonDir, "info", "attributes"), global, "/etc/gitattributes",
		// The system's file lies under git's prefix: git is in bin or in libexec/git-core.
		filepath.Join(program, "../../etc/gitattributes"), filepath.Join(program, "../../../etc/gitattributes"),
	}
	return names, runtime.GOOS == "linux" && filepath.IsAbs(global) && s.Config.String("attr.tree") == "" && os.Getenv("GIT_ATTR_SOURCE") == ""
}

// conversion is how git would change a file.
type conversion int

const (
	verbatim conversion = iota
	lineEndings
	rewritten // by a filter, an encoding or ident
)

func (c *conversions) of(path string, file *patch.File) (conversion, error) {
	if file.IsLink() {
		return verbatim, nil
	}
	autoCRLF := c.Config.settings.Enabled("core.autocrlf", false)
	crlf := (autoCRLF || c.mentions("text", "eol", "crlf")) && mayContain(file, "\r\n")
	ident := c.mentions("ident") && mayContain(file, "$Id")
	if !crlf && !ident && !c.mentions("filter", "working-tree-encoding") {
		return verbatim, nil
	}
	all, err := c.attributes()
	attributes := all[path]
	driver := "filter." + attributes["filter"]
	encoding := attributes["working-tree-encoding"]
	switch {
	case c.Config.String(driver+".clean") != "" || c.Config.String(driver+".process") != "" || c.Config.settings.Enabled(driver+".required", false),
		encoding != "" && encoding != "unset", ident && attributes["ident"] == "set":
		return rewritten, err
	case crlf && attributes["text"] != "unset" && (autoCRLF || attributes["text"]+attributes["crlf"]+attributes["eol"] != ""):
		return lineEndings, err
	}
	return verbatim, err
}

// mayContain does not load a large file to find out.
func mayContain(file *patch.File, text string) bool {
	data, loaded := file.Loaded()
	return !loaded || bytes.Contains(data, []byte(text))
}
