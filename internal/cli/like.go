package cli

import (
	"context"

	"pooldeck/model/like"
	"pooldeck/model/plan"
)

// setLike makes one pool like another. The request has all but the two pools.
func (w *writer) setLike(ctx context.Context, target, source string, request like.Request) error {
	finder := w.finder()
	listedTarget, err := finder.toWrite(ctx, target)
	if err != nil {
		return err
	}
	listedSource, err := finder.toWrite(ctx, source) // copying from the wrong pool is as bad as writing to it
	if err != nil {
		return err
	}
	return w.writeLatest(ctx, func() (plan.Intent, error) {
		request.Target, err = w.app.Inventory.Read(ctx, listedTarget)
		if err != nil {
			return nil, err
		}
		request.Source, err = w.app.Inventory.Read(ctx, listedSource)
		if err != nil {
			return nil, err
		}
		change, err := request.Change(w.app.Writes)
		return plan.EditIntent{Pool: request.Target, Change: change}, err
	})
}
