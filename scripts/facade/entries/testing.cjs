module.exports = require("@pepr/testing");
