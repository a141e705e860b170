package google

import (
	"context"
	"fmt"
	"path"
	"regexp"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

// A project has an ID, which starts with a letter, and a number. The APIs take either.
var (
	projectNumber  = regexp.MustCompile(`^\d+$`)
	mentionsNumber = regexp.MustCompile(`\b\d{6,}\b`)
)

// UsualScope prefers a project's ID to its number.
func (*Login) UsualScope(pool *model.Pool) string {
	own := pool.Parent.OwnScope
	if projectNumber.MatchString(pool.Scope) && own != "" {
		return own
	}
	return pool.Scope
}

// OtherScopes gives the ID of a project that was named by its number, or the number where the search may want it.
func (l *Login) OtherScopes(ctx context.Context, pool *model.Pool, search providers.ScopeSearch) ([]string, error) {
	byNumber := projectNumber.MatchString(pool.Scope)
	if own := pool.Parent.OwnScope; own != "" && projectNumber.MatchString(own) != byNumber {
		return []string{own}, nil
	}
	if !byNumber && !mentionsNumber.MatchString(search.Text) {
		return nil, nil
	}
	l.searching.Lock()
	defer l.searching.Unlock()
	if names := l.projectNames[pool.Scope]; names != nil {
		return names, nil
	}
	project, err := l.Read(ctx, Call{API: resourceManager, Path: "/v3" + wire.Path("projects", pool.Scope)})
	if err == nil {
		_, err = wire.Name(project.Get("projectId"), "projectId")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot look up project %s (%w); name projects by their IDs, in addresses and in policies", pool.Scope, err)
	}
	l.projectNames[pool.Scope] = []string{wire.Text(project.Get("projectId")), path.Base(wire.Text(project.Get("name")))}
	return l.projectNames[pool.Scope], nil
}
