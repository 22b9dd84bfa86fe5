package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"git-codex-patch/gitfs"
	"git-codex-patch/hooks"
)

func (p *program) statusCommand() *cli.Command {
	return &cli.Command{
		Name:   "status",
		Usage:  "list the uncommitted work by turn and label, and what needs a decision",
		Before: noArguments,
		Action: p.status,
		Flags:  []cli.Flag{jsonFlag()},
	}
}

func (p *program) status(c *cli.Context) error {
	repo, err := p.openRecord()
	if err != nil {
		return err
	}
	pending, err := repo.Status(c.Context)
	if err != nil {
		return err
	}
	p.out.report.Notes = append(p.out.report.Notes, pending.Notes...)
	hook := hooks.StateOfCodex(repo)
	if p.out.json {
		p.out.report.pending = pending
		p.out.report.CodexHook = &hook
		return nil
	}
	p.out.page(repo.Config)
	screen := statusScreen{stream: &p.out.stdout, width: screenWidth(), here: currentFolder(repo.Root())}
	screen.unsure, _ = repo.Config.Unsure() // a bad value is for the commands that act on it to refuse
	screen.print(pending, hook)
	return nil
}

// statusScreen lays out the status. Each of its parts has a file: status_decisions.go, status_work.go,
// status_files.go, status_hook.go and status_next.go. Each folds its list, so that the whole stays within a few screens.
type statusScreen struct {
	*stream
	width  int
	here   folder             // paths are shown from here, as in git status
	unsure gitfs.UnsureChoice // as the setting has it
}

func (s *statusScreen) print(pending *gitfs.Status, hook hooks.CodexState) {
	files, ignored := sortFiles(pending.Files)
	applications := withoutIgnoredWork(pending.Applications, ignored)
	groups := groupApplications(applications)
	decisions := append(s.aboutUnsure(applications), s.findDecisions(pending)...)

	s.printHeadline(len(applications), files)
	s.printDecisions(decisions) // before the lists, since a pager opens at the top
	s.printWork(groups)
	s.printFiles(files)
	s.printUnclaimed(pending.Others, ignored)
	s.printHook(hook)
	s.printHeading("Next")
	s.printSteps("  ", s.nextSteps(groups, files, decisions))
}

// sortFiles parts the files with edits to commit from the ignored ones. One whose edits are only in the index is neither.
func sortFiles(all []gitfs.FileStatus) (files []gitfs.FileStatus, ignored []string) {
	for _, file := range all {
		switch {
		case file.Reason == gitfs.Ignored:
			ignored = append(ignored, file.Path)
		case len(file.Applications) > 0:
			files = append(files, file)
		}
	}
	return files, ignored
}

// withoutIgnoredWork drops the applications that have only ignored files left. No commit will ever take those off the list.
func withoutIgnoredWork(all []gitfs.PendingApplication, ignored []string) []gitfs.PendingApplication {
	isIgnored := make(map[string]bool, len(ignored))
	for _, path := range ignored {
		isIgnored[path] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(application gitfs.PendingApplication) bool {
		hasOtherFiles := slices.ContainsFunc(application.Paths, func(path string) bool { return !isIgnored[path] })
		return len(application.Paths) > 0 && !hasOtherFiles
	})
}

func (s *statusScreen) printHeadline(applications int, files []gitfs.FileStatus) {
	if len(files) == 0 {
		s.printf("No application has edits to commit.\n")
		return
	}
	var total lineCounts
	for _, file := range files {
		total.added += file.Added
		total.removed += file.Removed
	}
	s.printf("Not committed: %s in %s, %s\n", plural(applications, "application"), plural(len(files), "file"), s.paintCounts(total))
}

func (s *statusScreen) printHeading(title string) { s.printf("\n%s\n", s.paint(bold, title)) }

// printUnclaimed gives a line each to the files that a commit leaves alone.
func (s *statusScreen) printUnclaimed(others, ignored []string) {
	if len(others)+len(ignored) > 0 {
		s.printf("\n")
	}
	s.printPaths("Not from a patch: ", others)
	s.printPaths("Ignored, so left out of commits: ", ignored)
}

func (s *statusScreen) printPaths(title string, paths []string) {
	if len(paths) > 0 {
		s.printf("%s%s\n", title, fitFiles(s.here.names(paths), s.width-widthOf(title)))
	}
}
