package kubelet

import (
	"math"
	"time"
)

// integerRanges are the kubelet's own bounds on single numbers.
var integerRanges = map[string]struct{ least, most int64 }{
	"containerLogMaxFiles":   {2, math.MaxInt32},
	"containerLogMaxWorkers": {1, math.MaxInt32},
	"eventBurst":             {0, math.MaxInt32},
	"eventRecordQPS":         {0, math.MaxInt32},
	"healthzPort":            {0, math.MaxUint16},
	gcHighKey:                {0, 100},
	gcLowKey:                 {0, 100},
	"kubeAPIBurst":           {0, math.MaxInt32},
	"kubeAPIQPS":             {0, math.MaxInt32},
	"maxParallelImagePulls":  {1, math.MaxInt32},
	"maxPods":                {0, math.MaxInt32},
	"podsPerCore":            {0, math.MaxInt32},
	"port":                   {0, math.MaxUint16},
	"readOnlyPort":           {0, math.MaxUint16},
	"registryBurst":          {0, math.MaxInt32},
	"registryPullQPS":        {0, math.MaxInt32},
	samplingRateKey:          {0, 1000000},

	"iptablesDropBit":          {0, 31},
	"iptablesMasqueradeBit":    {0, 31},
	"maxOpenFiles":             {0, math.MaxInt64},
	"nodeLeaseDurationSeconds": {0, math.MaxInt32},
	"nodeStatusMaxImages":      {-1, math.MaxInt32},
	"oomScoreAdj":              {-1000, 1000},
}

const forever time.Duration = math.MaxInt64

var durationRanges = map[string]struct{ least, most time.Duration }{
	"containerLogMonitorInterval": {3 * time.Second, forever},
	"cpuCFSQuotaPeriod":           {time.Millisecond, time.Second},
	"imageMaximumGCAge":           {0, forever},
	"imageMinimumGCAge":           {0, forever},
	restartPeriodKey:              {time.Second, 5 * time.Minute},
}

func (c *checker) checkRanges() {
	for _, key := range c.keys {
		if bounds, ok := integerRanges[key]; ok {
			if value, ok := c.setInteger(key); ok && (value < bounds.least || value > bounds.most) {
				openEnded := bounds.most >= math.MaxInt32 && value < bounds.least
				c.outOfRange(key, formatInt(bounds.least), formatInt(bounds.most), openEnded)
			}
		}
		if bounds, ok := durationRanges[key]; ok {
			if value, ok := c.setDuration(key); ok && (value < bounds.least || value > bounds.most) {
				c.outOfRange(key, formatDuration(bounds.least), formatDuration(bounds.most), bounds.most == forever)
			}
		}
	}
}

func (c *checker) outOfRange(key, least, most string, openEnded bool) {
	allowed := least + " to " + most
	if openEnded {
		allowed = least + " or more"
	}
	c.refuse(ruleOutOfRange, key, Unset, "of %s stops the kubelet; use %s", plain(c.set[key]), allowed)
}

// formatDuration writes 300s rather than 5m0s, as the providers' pages do.
func formatDuration(duration time.Duration) string {
	if duration%time.Second == 0 {
		return formatInt(int64(duration/time.Second)) + "s"
	}
	return duration.String()
}
