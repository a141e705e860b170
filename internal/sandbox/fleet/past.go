package fleet

import (
	"time"

	"pooldeck/internal/sandbox/cloud"
)

// episode is an operation that was over before the sandbox started. A quiet fleet has none.
type episode struct {
	kind        cloud.Kind
	age, length time.Duration
	// fails ends it with the words of the pool's present condition. losesNode leaves one node unready.
	fails, losesNode bool
}

const day = 24 * time.Hour

func upgraded(age time.Duration) episode {
	return episode{kind: cloud.Upgrade, age: age, length: 11 * time.Minute}
}

func resized(age time.Duration) episode {
	return episode{kind: cloud.Scale, age: age, length: 3 * time.Minute}
}

func failedToGrow(age time.Duration) episode {
	return episode{kind: cloud.Scale, age: age, length: 8 * time.Minute, fails: true}
}

// replay leaves the pool's settings and condition as they are planned, since those are what came of it.
func (e episode) replay(world *cloud.World, pool *cloud.Pool) {
	condition := pool.Condition
	script := cloud.Script{Duration: e.length, Fail: e.fails, Failure: pool.Cause}
	world.Play(pool, cloud.Work{Kind: e.kind, Age: e.age}, script)
	pool.Condition = condition
	if e.losesNode {
		pool.Unready++
	}
	pool.Cluster.Render(pool)
}
