-- The health of a {{kind}}. Argo CD runs this script too, as it stands.

for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
  if condition.type == "Ready" then
    local generation = obj.metadata.generation
    if generation and (condition.observedGeneration or generation) < generation then
      return {status = "Progressing", message = "waiting for the controller to see generation " .. generation}
    elseif condition.status == "True" then
      return {status = "Healthy", message = condition.message}
    elseif condition.reason == "InvalidConfig" then
      return {status = "Degraded", message = condition.message}
    end
    return {status = "Progressing", message = condition.message}
  end
end
return {status = "Progressing", message = "the controller has not reported a Ready condition yet"}
