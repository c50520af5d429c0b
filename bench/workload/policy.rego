# The validations of policies.ts, for OPA.
package system

pod := input.request.object if input.request.kind.kind == "Pod"

containers contains container if {
	some field in ["containers", "initContainers", "ephemeralContainers"]
	some container in pod.spec[field]
}

deny contains "host namespaces are not allowed" if {
	some field in ["hostNetwork", "hostPID", "hostIPC"]
	pod.spec[field]
}

deny contains "hostPath volumes are not allowed" if pod.spec.volumes[_].hostPath

deny contains "pods must not run as root" if pod.spec.securityContext.runAsUser == 0

deny contains "seccomp must not be unconfined" if pod.spec.securityContext.seccompProfile.type == "Unconfined"

deny contains "privileged containers are not allowed" if containers[_].securityContext.privileged

deny contains "host ports are not allowed" if containers[_].ports[_].hostPort > 0

deny contains "images must come from registry.example.com" if {
	some container in containers
	not startswith(container.image, "registry.example.com/")
}

deny contains "the latest tag is not allowed" if endswith(containers[_].image, ":latest")

deny contains "a memory limit is required" if {
	some container in containers
	not container.resources.limits.memory
}

deny contains "added capabilities are not allowed" if count(containers[_].securityContext.capabilities.add) > 0

deny contains "a team label is required" if {
	input.request.kind.kind in {"Service", "ConfigMap", "Secret", "Deployment", "Ingress"}
	input.request.object.metadata.labels.tier in {"gold", "silver", "bronze"}
	not input.request.object.metadata.labels.team
}

main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": count(deny) == 0,
		"status": {"message": concat("; ", deny)},
	},
}
