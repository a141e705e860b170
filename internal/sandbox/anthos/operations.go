package anthos

import (
	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

func verb(op *cloud.Operation) string {
	switch op.Kind {
	case cloud.Create:
		return "create"
	case cloud.Delete:
		return "delete"
	case cloud.Rollback:
		return "rollback"
	}
	return "update"
}

func typeURL(message string) string { return doc.String("type.googleapis.com/" + message) }

func (a *api) operationJSON(op *cloud.Operation) string {
	target := clusterName(op.Cluster)
	if op.Pool != nil {
		target = poolName(op.Pool)
	}
	metadata := doc.Object(append([]string{
		"@type", typeURL(a.protoPackage + ".OperationMetadata"), "createTime", google.Time(op.Started), "endTime", google.Time(op.Ended),
		"target", doc.String(target), "verb", doc.String(verb(op)), "requestedCancellation", doc.If(op.Cancelling, "true"),
	}, a.progress(op)...)...)

	var failure, response string
	switch {
	case op.Outcome == cloud.Failed:
		failure = doc.Object("code", "9", "message", doc.String(op.Failure))
	case op.Outcome == cloud.Cancelled:
		failure = doc.Object("code", "1", "message", `"The operation was cancelled."`)
	case op.Over() && (op.Pool == nil || op.Kind == cloud.Delete):
		response = doc.Object("@type", typeURL("google.protobuf.Empty"))
	case op.Over():
		response = doc.With(op.Pool.JSON, "@type", typeURL(a.protoPackage+"."+a.poolType))
	}
	return doc.Object("name", doc.String(locationName(op.Cluster)+"/operations/"+op.ID), "metadata", metadata,
		"done", doc.If(op.Over(), "true"), "error", failure, "response", response)
}

func (a *api) listOperations(call *rest.Call) (string, error) {
	page, next, err := google.Page(call, google.StandardPaging, google.Operations(call, a.Provider()), func(op *cloud.Operation) string { return op.ID })
	return doc.Object("operations", doc.NonZero(doc.ListOf(page, a.operationJSON)), "nextPageToken", next), err
}

func (a *api) getOperation(call *rest.Call) (string, error) {
	op, err := google.Operation(call)
	if err != nil {
		return "", err
	}
	return a.operationJSON(op), nil
}

func (a *api) cancelOperation(call *rest.Call) (string, error) {
	op, err := google.Operation(call)
	if err != nil {
		return "", err
	}
	call.Pool = op.Pool
	if _, err := (google.Message{}).Read(call); err != nil {
		return "", err
	}
	if err := a.checkCancel(op); err != nil {
		return "", err
	}
	call.Steer(op)
	call.World.Cancel(op)
	return "{}", nil
}
