import { mount } from "../../../ui/mount.js";
import { ReportPage } from "./report-page.js";

mount(ReportPage);
