-- The logic of examples/widget, as an Argo CD health script.
local status = obj.status or {}
local wanted, up = obj.spec.replicas or 1, status.readyReplicas or 0
if status.observedGeneration and status.observedGeneration < obj.metadata.generation then
  return { status = "Progressing", message = "the controller has not seen this generation" }
end
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "Ready" then
    if condition.status ~= "True" then
      return { status = condition.reason == "InvalidConfig" and "Degraded" or "Progressing", message = condition.message }
    elseif up < wanted then
      return { status = "Progressing", message = up .. " of " .. wanted .. " replicas ready" }
    end
    return { status = "Healthy", message = condition.message }
  end
end
return { status = "Progressing", message = "the controller has not seen it yet" }
