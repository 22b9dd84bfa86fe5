package index

import (
	"context"
	"os"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

// version is the index as it was at one moment, with the means to read it and to make the next one.
type version struct {
	file   *osfile.Snapshot
	reader reader
	writer writer
}

// reader answers the queries of [File].
type reader interface {
	entries(ctx context.Context, paths []string) (git.Entries, error)
	names(ctx context.Context, dir string) ([]string, error)
}

// writer makes the next version of the index.
type writer interface {
	// anticipate may start on a write of such updates. Their ids and stat data can be missing.
	anticipate(updates []git.Update)
	// write makes a new index file, with the updates, at draft. present holds their paths' entries so far.
	write(ctx context.Context, draft string, present git.Entries, updates []git.Update) error
	// wait returns once nothing that anticipate has started is running.
	wait()
}

// openVersion reads the index as it is now, and chooses the fastest reader and writer that are right for it.
func openVersion(opts Options) (*version, error) {
	file, err := osfile.OpenSnapshot(opts.Location.IndexFile)
	if err != nil {
		return nil, err
	}
	opened := &version{
		file:   file,
		reader: &gitReader{client: opts.Git, format: opts.Location.Format},
		writer: gitWriter{opts: opts},
	}
	scanned, readable := scan(file.Data(), file.Info(), opts.Location.Format)
	if !readable {
		return opened, nil
	}
	opened.reader = scanned
	gitMustCreate := file.Info() == nil && choosesFormat(opts.Config)
	if scanned.spliceable && !gitMustCreate && !opts.Config.NeedsGitToWrite() {
		// Only gits from 2.40 on accept an index with no checksum. The one in use has shown that by writing one.
		skipsChecksum := scanned.lacksChecksum && opts.Config.Enabled("index.skipHash", opts.Config.Enabled("feature.manyFiles", false))
		opened.writer = &splicer{old: scanned, worktree: opts.Location.Top, skipsChecksum: skipsChecksum}
	}
	return opened, nil
}

// choosesFormat reports whether git might make a first index in another format than version 2.
func choosesFormat(config git.Config) bool {
	return config.String("index.version") != "" ||
		config.Enabled("feature.manyFiles", false) ||
		os.Getenv("GIT_INDEX_VERSION") != ""
}

// close waits for the writer, since the file must not be unmapped while that reads it.
func (v *version) close() {
	v.writer.wait()
	v.file.Close()
}
