package stage

import (
	"context"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch/fsfile"
)

// newBlob is content that a decision needs stored. The index and the commit often need the
// same one, which is stored once: a filter with a salt would give another id the second time.
type newBlob struct {
	path           string
	content        *fsfile.File
	inWorktreeForm bool
}

// blobIDs holds the ids of the blobs that have been stored.
type blobIDs map[newBlob]string

// newBlob returns what the decision for path still needs stored, if anything.
func (d Decision) newBlob(path string) (blob newBlob, needed bool) {
	return newBlob{path, d.Content, d.InWorktreeForm}, d.setsEntry() && d.Entry.ID == ""
}

// StoreAhead stores the blobs that need no conversion, which can be done while the files are being
// written. It returns plan with their ids. What fails here is tried again, and reported, by [Stager.Run].
func (s *Stager) StoreAhead(ctx context.Context, plan *Plan) *Plan {
	if plan.Basis.Forms.AttributesChange {
		return plan // the rules to go by are not on the disk yet
	}
	verbatim, _, err := sortByConversion(ctx, plan.newBlobs(), plan.Basis.Forms.Now)
	if err != nil {
		return plan
	}
	ids, err := s.storeVerbatim(ctx, verbatim)
	if err != nil {
		return plan
	}
	return plan.withIDs(ids)
}

// store returns plan with an id in every entry. The files must be written.
func (s *Stager) store(ctx context.Context, plan *Plan) (*Plan, error) {
	converter := plan.Basis.Forms.Written()
	verbatim, toConvert, err := sortByConversion(ctx, plan.newBlobs(), converter)
	if err != nil {
		return nil, err
	}
	ids, err := s.storeVerbatim(ctx, verbatim)
	if err != nil {
		return nil, failure.Wrap(failure.Git, "store the new contents", err)
	}
	convertedIDs, err := s.storeConverted(ctx, plan.Basis, toConvert, converter)
	if err != nil {
		return nil, failure.Wrap(failure.Git, "convert the new contents", err)
	}
	maps.Copy(ids, convertedIDs)
	return plan.withIDs(ids), nil
}

func (p *Plan) newBlobs() (blobs []newBlob) {
	for _, t := range p.Basis.Changes.List {
		forIndex, indexNeeds := p.Index[t.Path].newBlob(t.Path)
		if indexNeeds {
			blobs = append(blobs, forIndex)
		}
		forCommit, commitNeeds := p.Commit[t.Path].newBlob(t.Path)
		isShared := indexNeeds && forCommit == forIndex
		if commitNeeds && !isShared {
			blobs = append(blobs, forCommit)
		}
	}
	return blobs
}

func (p *Plan) withIDs(ids blobIDs) *Plan {
	if len(ids) == 0 {
		return p
	}
	stored := *p
	stored.Index = p.Index.withIDs(ids)
	stored.Commit = p.Commit.withIDs(ids)
	return &stored
}

func (d Decisions) withIDs(ids blobIDs) Decisions {
	stored := maps.Clone(d)
	for path, decision := range d {
		if blob, needed := decision.newBlob(path); needed {
			entry := *decision.Entry
			entry.ID = ids[blob]
			decision.Entry = &entry
			stored[path] = decision
		}
	}
	return stored
}

func sortByConversion(ctx context.Context, blobs []newBlob, converter *rules.Converter) (verbatim, toConvert []newBlob, err error) {
	for _, blob := range blobs {
		conversion := rules.Verbatim
		if blob.inWorktreeForm {
			conversion, err = converter.Conversion(ctx, blob.path, blob.content)
			if err != nil {
				return nil, nil, err
			}
		}
		if conversion == rules.Verbatim {
			verbatim = append(verbatim, blob)
		} else {
			toConvert = append(toConvert, blob)
		}
	}
	return verbatim, toConvert, nil
}

func (s *Stager) storeVerbatim(ctx context.Context, blobs []newBlob) (blobIDs, error) {
	contents := make([]*fsfile.File, len(blobs))
	for i, blob := range blobs {
		contents[i] = blob.content
	}
	return s.storeAs(ctx, blobs, contents)
}

// storeAs stores, for each of blobs, the bytes at the same place in contents.
func (s *Stager) storeAs(ctx context.Context, blobs []newBlob, contents []*fsfile.File) (blobIDs, error) {
	written, err := s.Blobs.Objects.WriteBlobs(ctx, contents)
	if err != nil {
		return nil, err
	}
	ids := make(blobIDs, len(blobs))
	for i, blob := range blobs {
		ids[blob] = written[i]
	}
	return ids, nil
}

// storeConverted lets one git read the whole files from the worktree. The rest take a git each.
func (s *Stager) storeConverted(ctx context.Context, basis Basis, blobs []newBlob, converter *rules.Converter) (blobIDs, error) {
	var onDisk []newBlob
	for _, blob := range blobs {
		t := basis.Changes.At(blob.path)
		if blob.content.Equal(t.After) && s.freshStat(t) != nil {
			onDisk = append(onDisk, blob)
		}
	}
	fromDisk, err := s.storeFromDisk(ctx, basis, onDisk)
	if err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(slices.Clone(blobs), func(blob newBlob) bool { return fromDisk[blob] != "" })
	ids, err := s.storeFromMemory(ctx, basis, rest, converter)
	if err != nil {
		return nil, err
	}
	maps.Copy(ids, fromDisk)
	return ids, nil
}

// storeFromDisk returns no ids if git may have read anything but the blobs' contents.
func (s *Stager) storeFromDisk(ctx context.Context, basis Basis, blobs []newBlob) (blobIDs, error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	paths := make([]string, len(blobs))
	for i, blob := range blobs {
		paths[i] = blob.path
	}
	added, err := s.Rules.StoreWorktreeFiles(ctx, paths, basis.entriesThatGitConsults(paths))

	// An editor may have saved or removed one meanwhile, which also explains a failure.
	isChanged := func(path string) bool { return !basis.Changes.At(path).After.IsAt(s.Worktree, path) }
	if slices.ContainsFunc(paths, isChanged) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	ids := make(blobIDs, len(blobs))
	for _, blob := range blobs {
		// Git passes over some names without failing, such as the second of two that core.ignoreCase makes one.
		if added[blob.path] == nil {
			return nil, nil
		}
		ids[blob] = added[blob.path].ID
	}
	return ids, nil
}

// entriesThatGitConsults lists what git add reads of the index when it converts the files at paths.
func (b Basis) entriesThatGitConsults(paths []string) (entries []git.Update) {
	for _, path := range paths {
		if previous := b.previousEntry(path); previous != nil {
			entries = append(entries, git.Update{Path: path, Entry: previous})
		}
	}
	for _, name := range rules.AttributesFile.Governing(paths) {
		if entry := b.Base[name]; entry != nil && b.Changes.At(name) == nil {
			entries = append(entries, git.Update{Path: name, Entry: entry})
		}
	}
	return entries
}

// previousEntry is what the file at path was staged as, by which git decides whether to convert its line endings.
func (b Basis) previousEntry(path string) *git.Entry {
	if from := b.Changes.At(path).From; from != "" {
		return b.Base[from]
	}
	return b.Base[path]
}

func (s *Stager) storeFromMemory(ctx context.Context, basis Basis, blobs []newBlob, converter *rules.Converter) (blobIDs, error) {
	contents := make([]*fsfile.File, len(blobs))
	for i, blob := range blobs {
		var previous *fsfile.File
		if entry := basis.previousEntry(blob.path); entry != nil && !entry.IntentToAdd {
			previous, _ = s.Blobs.Read(ctx, entry) // without it the line endings are converted, as for a new file
		}
		converted, err := converter.ToIndexForm(ctx, blob.path, blob.content, previous)
		if err != nil {
			return nil, err
		}
		contents[i] = converted
	}
	return s.storeAs(ctx, blobs, contents)
}
