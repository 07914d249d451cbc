-- Works in a repository as a user would, and prints what it saw as JSON.
local seen = {}

local function rules()
  return table.concat(vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0)), ",")
end

local function await_rules(expected)
  local arrived = vim.wait(60000, function() return rules() == expected end, 20)
  assert(arrived, ("expected the findings `%s`, but there are `%s`"):format(expected, rules()))
end

local function act(kind)
  local is_fix = function(action) return not vim.startswith(action.title, "Silence") end
  vim.lsp.buf.code_action({ context = { only = { kind } }, filter = is_fix, apply = true })
end

vim.cmd("filetype on")
vim.cmd.edit("order/first.yaml")
await_rules("namespace-too-late")
local client = vim.lsp.get_clients({ name = "kubefit" })[1]
seen.command = client.config.cmd[1]
seen.cause = vim.fs.basename(vim.diagnostic.get(0)[1].user_data.lsp.relatedInformation[1].location.uri)

vim.cmd.edit("prod/patch.yaml")
await_rules("field-unknown")

vim.cmd.edit("widgets/widget.yaml")
vim.api.nvim_buf_set_lines(0, 0, 1, true, { "apiVersion: example.com/v2" })
await_rules("crd-version-not-served")
vim.api.nvim_win_set_cursor(0, { 2, 8 })
vim.lsp.buf.definition()
assert(vim.wait(60000, function() return vim.fn.expand("%:t") ~= "widget.yaml" end, 20), "there was no jump")
seen.jump = { vim.fn.expand("%:t"), vim.fn.line(".") }

-- No menu opens without a screen, so the offer is put in as the menu would.
vim.cmd("hide edit prod/web.yaml")
assert(vim.wait(60000, function() return client.attached_buffers[vim.fn.bufnr()] end, 20), "it did not attach")
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "      vol", "      hostname: a" })
vim.api.nvim_win_set_cursor(0, { vim.fn.line("$") - 1, 8 })
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local offers = client:request_sync("textDocument/completion", place, 60000, vim.fn.bufnr()).result
local edit = vim.iter(offers):find(function(offer) return offer.label == "volumes" end).textEdit
vim.o.virtualedit = "onemore"
vim.lsp.util.apply_text_edits({ { range = edit.range, newText = "" } }, vim.fn.bufnr(), client.offset_encoding)
vim.api.nvim_win_set_cursor(0, { edit.range.start.line + 1, edit.range.start.character })
vim.snippet.expand(edit.newText)
vim.snippet.stop()
seen.completed = vim.api.nvim_buf_get_lines(0, 0, -1, true)

vim.cmd("hide edit app.yaml")
await_rules("api-removed,api-removed")
local first = vim.diagnostic.get(0)[1]
seen.place = { first.lnum, first.col, first.end_col }

vim.api.nvim_win_set_cursor(0, { 2, 8 })
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
seen.hover = client:request_sync("textDocument/hover", position, 60000, 0).result.contents.value

vim.api.nvim_win_set_cursor(0, { 1, 14 })
act("quickfix")
await_rules("api-removed")
act("source.fixAll")
await_rules("")
seen.fixed = vim.api.nvim_buf_get_lines(0, 0, -1, true)

vim.cmd("normal! Go")
vim.api.nvim_buf_set_lines(0, -2, -1, true, { "oops: [" })
await_rules("syntax-invalid")
vim.api.nvim_buf_set_lines(0, -2, -1, true, {})
await_rules("")

vim.fn.writefile({ "kubernetes: 1.20" }, ".kubefit.yaml")
await_rules("api-too-new,api-too-new")

io.stdout:write(vim.json.encode(seen))
